// Both papers' models with the papers' own sizes and optimisers, as DANCE_PRESET=paper gives them.
local models = import 'models.libsonnet';

local preset(configs) = models.with({ paper:: true }, configs);
local gao = preset({ [name]: models.encoders[name] for name in ['cnn', 'dissent', 'tree_lstm', 'dance_fa', 'dance_ga'] });
local malmi = preset({ decomposable_attention: models.attention, word_pairs: models.word_pairs });
// An epoch is one pass over the sample.
local subset = models.sample(64000);
// Malmi et al. draw 300,000 batches of 64 from 400,000 pairs, which amounts to 48 passes over their data.
local scaled_schedule = { data_loader+: { batches_per_epoch: null }, trainer+: { num_epochs: 48 } };

[
  models.on(['desse5']) { models: gao + malmi { ngrams: models.ngrams } },
  models.on(['books5']) {
    models: {
      'dance_fa-64000': gao.dance_fa + subset,
      'dance_ga-64000': gao.dance_ga + subset,
      ngrams: models.book_ngrams + subset + { data_loader+: { batches_per_epoch: null } },
    },
  },
  models.on(['wikipedia20']) {
    models: {
      'decomposable_attention-scaled': malmi.decomposable_attention + scaled_schedule,
      word_pairs: malmi.word_pairs,
      ngrams: models.ngrams + models.drawn_evenly(0.6) + models.wikipedia_budget,
    },
  },
]
