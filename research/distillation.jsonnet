// The search for the settings of the taught models in small_model.jsonnet. Train its teachers first,
// and run it with --validation-only.
local models = import 'models.libsonnet';

local distillation = {
  datasets: { books5: models.datasets.books5 },
  models: {
    ['dance_ga-taught-%s-%s' % try]: models.student(models.encoders.dance_ga, try[0] / 10, try[1])
    for try in [[8, 1], [8, 2], [10, 1]]
  },
};
// The curve of score against pairs. Its first point, without more pairs, has the same recipe.
local more_pairs = {
  datasets: { wikipedia20: models.datasets.wikipedia20 },
  models: {
    ['attention-taught-%d' % pairs]: models.sentence_student(models.attention, pairs)
    for pairs in [0, 100000, 300000]
  },
};
// The pairs of the books in place of the unlabelled ones.
local books = {
  datasets: { wikipedia20_extended: { path: 'wikipedia20_extended', equal_labels: true } },
  models: { decomposable_attention: models.sentence_student(models.attention, 0) + { trainer+: { num_epochs: 6 } } },
};

[distillation, more_pairs, books]
