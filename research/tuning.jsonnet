// The search for the hyperparameters in models.libsonnet. Run it with --validation-only.
local models = import 'models.libsonnet';

local tries = {
  a: models.books_recipe(lr=0.001, dropout=0.1, power=0.5),
  b: models.books_recipe(lr=0.003, dropout=0.2, power=0.5),
  c: models.books_recipe(lr=0.003, dropout=0.2, power=0.25),
};
local subset = models.sample(64000) + { trainer+: { num_epochs: 3, patience: null } };

local books = {
  datasets: { books5: 'books5' },
  models: {
    [name + '-' + try]: models.encoders[name] + tries[try] + subset
    for name in ['dance_ga', 'dissent']
    for try in std.objectFields(tries)
  } + {
    ngrams: models.ngrams + subset,
    'ngrams-b': models.ngrams + models.weights(0.5) + subset,
    'ngrams-c': models.ngrams + models.weights(0.5) + models.rate(0.1) + subset,
  },
};

local remedies = { b: models.rate(0.00005), c: models.projected };
local desse = {
  datasets: { desse5: 'desse5' },
  models: {
    [name + '-' + try]: models.over_transformer[name] + remedies[try]
    for name in std.objectFields(models.over_transformer)
    for try in std.objectFields(remedies)
  } + {
    // The anchor graph's default setting is `dance_ga_transformer` in papers.jsonnet.
    'pooled_transformer-a': models.over_transformer.pooled_transformer,
  },
};

local short = { trainer+: { num_epochs: 8, patience: 3 } };
local draws = { even: models.drawn_evenly(0.4) + short, natural: models.drawn_as_they_are(0.9) + short };
local wikipedia = {
  datasets: { wikipedia20: { path: 'wikipedia20', equal_labels: true } },
  models: {
    [name + '-' + draw]: models[name] + draws[draw]
    for name in ['ngrams', 'word_pairs', 'attention']
    for draw in std.objectFields(draws)
  } + {
    'attention-averaged': models.averaged_attention,
  },
};

[books, desse, wikipedia]
