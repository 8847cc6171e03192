// DAnCE-FA: the anchor is a flat bag of BiLSTM states.
(import 'dance_ga.jsonnet') { encoder+:: { anchor: 'flat' } }
