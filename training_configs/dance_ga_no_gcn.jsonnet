// The ablation -GCN: the clause vector is the anchor embedding.
(import 'dance_ga.jsonnet') { encoder+:: { convolve: false } }
