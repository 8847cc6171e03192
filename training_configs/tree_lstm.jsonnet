// The child-sum Tree-LSTM over the dependency tree.
(import 'parts/pair_classifier.libsonnet') {
  graph:: 'dependency_tree',
  hidden_dim:: if $.paper then 150 else 256,
  encoder:: { type: 'tree_lstm', input_dim: $.vectors.dim, hidden_dim: $.hidden_dim },
  // If the accumulator starts at zero, Adagrad's first step moves every weight by the full learning
  // rate, which saturates the classifier.
  trainer+: if $.paper then { optimizer: { type: 'adagrad', lr: 0.05, initial_accumulator_value: 0.1 } } else {},
}
