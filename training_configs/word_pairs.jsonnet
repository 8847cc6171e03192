// One-vs-rest logistic regression on the cross-sentence word pairs and single words that occur in
// at least five examples (Malmi et al. 2018, section 4.2).
(import 'parts/base.libsonnet') {
  batch_size:: 256,
  dataset_reader+: { token_indexers: { terms: { type: 'terms', max_words: 1 } } },
  vocabulary: { type: 'sparse_features', word_pairs: true, min_samples: 5 },
  data_loader+: { balance_labels: $.paper },
  model+: { type: 'sparse_logistic' },
  trainer+: { optimizer: { type: 'adagrad', lr: 0.02 } },
}
