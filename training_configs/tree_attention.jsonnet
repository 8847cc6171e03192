// The Tree-LSTM with self-attention among a word's dependents.
(import 'tree_lstm.jsonnet') { encoder+:: { attention: true } }
