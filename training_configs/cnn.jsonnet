// The bag-of-words baseline: filters of 3, 4 and 5 words, and max pooling.
(import 'parts/pair_classifier.libsonnet') {
  encoder:: { type: 'clause_cnn', embedding_dim: $.vectors.dim, num_filters: 100, ngram_filter_sizes: [3, 4, 5] },
  trainer+: if $.paper then { optimizer: { type: 'adadelta', rho: 0.95 } } else {},
}
