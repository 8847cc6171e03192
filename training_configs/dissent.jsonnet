// The sequential baseline: a BiLSTM, self-attention and max pooling.
(import 'parts/pair_classifier.libsonnet') {
  encoder:: { type: 'dissent', contextualizer: $.bilstm, attention: true },
  trainer+: if $.paper then { optimizer: { type: 'sgd', lr: 0.1 } } else {},
}
