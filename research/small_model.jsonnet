// DAnCE-GA with more supervision than the paper gives it, and `ngrams` with the same. The teachers are
// models of papers.jsonnet, so first run:
//   dance experiment research/papers.jsonnet --only books8/modernbert books8/modernbert_large-adapted --validation-only
local models = import 'models.libsonnet';

local plain = { dance_ga: models.encoders.dance_ga + models.books, ngrams: models.book_ngrams };
// An "epoch" of pretraining is 256,000 pairs.
local pretraining = { data_loader+: { batches_per_epoch: 2000 }, trainer+: { num_epochs: 16, patience: 3 } };
// One teacher and one pretraining serve both datasets, since the labels of books5 are among those of books8.
local distilled = { teacher:: 'runs/papers/books8/modernbert/seed-13/training/model.tar.gz' };
local pretrained(name) = {
  start_from:: 'runs/small_model/books8_extended/%s/seed-13/training/model.tar.gz' % name,
  trainer+: { optimizer+: { lr: super.lr / 2 } },
};
local taught = { 'dance_ga-taught': models.student(models.encoders.dance_ga, 0.8, 1) };
local augmented(dataset) = taught['dance_ga-taught'] + models.augmented(dataset);
local attention = models.sentence_student(models.attention, 300000);

[
  { datasets: { books8_extended: 'books8_extended' }, models: models.with(pretraining, plain) },
  models.on(['books5', 'books8']) {
    models: plain + std.foldl(function(all, name) all {
      [name + '-distilled']: plain[name] + distilled,
      [name + '-pretrained']: plain[name] + pretrained(name),
      [name + '-pretrained-distilled']: plain[name] + pretrained(name) + distilled,
    }, std.objectFields(plain), {}),
  },
  // These have a larger teacher, and a budget for a GPU. distillation.jsonnet has the search for their settings.
  models.on(['books5']) { seeds: [13, 14, 15], models: taught },
  models.on(['books8']) { models: taught },
  models.on(['books5']) {
    models: {
      'ngrams-taught': plain.ngrams + models.taught_by('books8/modernbert_large-adapted', 0.8, 1),
      'ngrams-augmented': plain.ngrams + models.augmented('books5'),
    },
  },
  models.on(['books5']) { models: { 'dance_ga-augmented-wide': augmented('books5') + models.wide } },
  models.on(['books8']) { models: { 'dance_ga-augmented-wide': augmented('books8') + models.wide } },
  // The same for the model of Malmi et al.
  models.on(['wikipedia20']) {
    models: {
      'decomposable_attention-taught': attention,
      'ngrams-taught': models.sentence_student(models.ngrams, 300000) + models.rate(0.1) + { trainer+: { moving_average: null } },
    },
  },
]
