// The experiments of both papers. docs/results.md says how to run them.
local models = import 'models.libsonnet';

local with(recipe, configs) = std.mapWithKey(function(_, config) config + recipe, configs);
local mix(labels, shares) = { [labels[i]]: shares[i] for i in std.range(0, std.length(labels) - 1) };
local labels = ['and', 'but', 'because', 'if', 'when', 'before', 'though', 'so'];
// The label mixes are those of the paper's Book-Simpl.
local books5 = { books5: { path: 'books5', label_mix: mix(labels[:5], [33, 28, 8, 5, 27]) } };
local books8 = { books8: { path: 'books8', label_mix: mix(labels, [29, 24, 4, 7, 23, 8, 3, 1]) } };
// The best of tuning.jsonnet.
local book_ngrams = models.ngrams + models.books_budget + models.weights(0.5) + models.rate(0.1);

local books = [
  {
    datasets: books5 + books8,
    models: with(models.books, models.encoders) + { ngrams: book_ngrams },
  },
  {
    datasets: books8,
    models: {
      transformer: models.book_transformer(labels),
      'dance_ga-dropout': models.encoders.dance_ga + models.more_dropout,
    },
  },
  {
    datasets: books5,
    models: {
      transformer: models.book_transformer(labels[:5]),
      decomposable_attention: models.attention + models.books_budget + models.weights(0.5) + {
        data_loader+: { balance_labels: false },
        model+: { class_weights: 'balanced' },
      },
    } + {
      // The curve of score against training pairs.
      ['%s-%d' % [name, pairs]]: { ngrams: book_ngrams, dance_fa: models.encoders.dance_fa + models.books }[name]
                                 + models.sample(pairs) + { data_loader+: { batches_per_epoch: null } }
      for name in ['ngrams', 'dance_fa']
      for pairs in [4000, 16000, 64000]
    },
  },
];

local desse = [
  {
    datasets: { desse5: 'desse5', desse8: 'desse8' },
    models: models.encoders { ngrams: models.ngrams, transformer: models.transformer },
  },
  {
    datasets: { desse5: 'desse5' },
    models: { dance_ga_transformer: models.over_transformer.dance_ga_transformer } + {
      // The best of tuning.jsonnet, for both.
      [name + '-projected']: models.over_transformer[name] + models.projected
      for name in std.objectFields(models.over_transformer)
    },
  },
];

// Each model has the better draw of tuning.jsonnet, and the correction that was best with it.
local wikipedia_budget = { trainer+: { num_epochs: 16, patience: 4 } };
local capped = models.part({ per_label: 500 }) + models.weights(1);
local wikipedia = {
  datasets: { wikipedia20: { path: 'wikipedia20', equal_labels: true } },
  models: with(wikipedia_budget, {
    ngrams: models.ngrams + models.drawn_evenly(0.6),
    word_pairs: models.word_pairs + models.drawn_evenly(0.6),
    decomposable_attention: models.attention + models.drawn_as_they_are(1.1),
  }) + {
    'decomposable_attention-averaged': models.averaged_attention,
    transformer: models.sentence_transformer(300),
    'transformer-1000': models.sentence_transformer(1000),
    // The linear models with no label far commoner than the rest.
    'ngrams-500': models.ngrams + capped,
    'word_pairs-500': models.word_pairs + capped,
  },
};

books + desse + [wikipedia]
