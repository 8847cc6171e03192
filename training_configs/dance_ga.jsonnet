// DAnCE-GA: a BiLSTM, graph attention over the anchor's arcs, and the subject-anchor convolution.
(import 'parts/pair_classifier.libsonnet') {
  graph:: 'anchor_graph',
  encoder:: { type: 'anchor_gcn', contextualizer: $.bilstm, anchor: 'graph' },
  trainer+: if $.paper then { optimizer: { type: 'sgd', lr: 0.01 } } else {},
}
