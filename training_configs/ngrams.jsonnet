// The reference baseline for all results: logistic regression on each side's unigrams and bigrams.
(import 'word_pairs.jsonnet') {
  dataset_reader+: { token_indexers+: { terms+: { max_words: 2 } } },
  vocabulary+: { word_pairs: false, min_samples: 2 },
  trainer+: { optimizer+: { lr: 0.05 } },
}
