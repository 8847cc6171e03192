// The ablation -DIR: a word also attends to its head.
(import 'dance_ga.jsonnet') { encoder+:: { directed: false } }
