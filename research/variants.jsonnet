// Models of papers.jsonnet with other hyperparameters. Their rivals had no second set of
// hyperparameters, so they are kept out of the main tables and no verdict rests on them.
local models = import 'models.libsonnet';

[
  models.on(['books8']) {
    models: { ngrams: models.book_ngrams, 'dance_ga-dropout': models.encoders.dance_ga + models.more_dropout },
  },
  models.on(['wikipedia20']) {
    models: {
      ngrams: models.ngrams + models.drawn_evenly(0.6) + models.wikipedia_budget,
      'decomposable_attention-averaged': models.averaged_attention,
      'modernbert-1000': models.sentence_transformer(1000),
    },
  },
]
