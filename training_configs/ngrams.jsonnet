// The baseline that every result must face: logistic regression on each side's 1-2-grams.
(import 'word_pairs.jsonnet') {
  dataset_reader+: { token_indexers+: { terms+: { max_words: 2 } } },
  vocabulary+: { word_pairs: false, min_samples: 2 },
  trainer+: { optimizer+: { lr: 0.05 } },
}
