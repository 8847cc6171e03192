// Decomposable attention with balanced label sampling (Malmi et al. 2018, sections 4.1 and 5.2).
(import 'parts/base.libsonnet') {
  vectors+:: { trainable: $.paper },
  data_loader+: { balance_labels: true } + if $.paper then { batches_per_epoch: 6000 } else {},
  model: $.fine_tuning {
    type: 'connective_decomposable_attention',
    text_field_embedder: { token_embedders: { words: $.word_embedder } },
    hidden_dim: 200,
    attend_dropout: if $.paper then 0.68 else 0.2,
    compare_dropout: if $.paper then 0.14 else 0.1,
    aggregate_dropout: if $.paper then 0.44 else 0.1,
  },
  // 50 epochs of 6,000 batches are the paper's 300,000 steps. The word vectors are trainable, and
  // plain Adam would update the whole vocabulary at every step.
  trainer+: if $.paper then { optimizer: { type: 'lazy_adam', lr: 0.0018 }, patience: null } else {},
}
