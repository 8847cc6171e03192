// Both clauses share one encoder, and a three-layer classifier reads five features of the two
// clause vectors (Gao et al. 2021, section 6).
(import 'base.libsonnet') {
  encoder:: error 'name the clause encoder: encoder:: { type: ... }',
  // The graph indexer that the encoder reads, if any.
  graph:: null,
  vectors+:: { trainable: !$.paper },
  hidden_dim:: if $.paper then 256 else 128,
  dropout:: if $.paper then 0 else 0.1,
  bilstm:: { type: 'fused_lstm', input_size: $.vectors.dim, hidden_size: $.hidden_dim, bidirectional: true },

  dataset_reader+: if $.graph == null then {} else {
    tokenizer: { type: 'parsed_clause', anchor_source: { type: 'dependency' } },
    token_indexers+: { graph: { type: $.graph } },
  },
  // Words below min_count keep their pretrained vectors and share the unknown word's offset.
  local indexers = std.get($.dataset_reader, 'token_indexers', {}),
  local counts_words = std.member(std.objectValues(indexers), { type: 'word_vectors' }),
  vocabulary: if $.vectors.trainable && counts_words then { min_count: { tokens: 5 } } else {},
  model+: {
    type: 'pair_classifier',
    text_field_embedder: { token_embedders: { words: $.word_embedder } },
    encoder: $.encoder,
    dropout: $.dropout,
    feedforward: { num_layers: 3, hidden_dims: 256, activations: 'tanh' },
    [if !$.paper then 'class_weight_power']: 0.85,
  },
  trainer+: { grad_norm: 5 } + if $.paper then {
    // With SGD, a model can predict only the majority class for many epochs while its loss falls.
    // Macro-F1 is constant during that time, and would stop the training.
    validation_metric: '-loss',
  } else {
    optimizer: { type: 'lazy_adam', lr: 0.0005 },
    // Noisy labels make the weights fluctuate, so their moving average gives more stable scores.
    moving_average: { type: 'periodic', decay: 0.99 },
  },
}
