// DAnCE-GA with more supervision than the paper gives it, and `ngrams` with the same.
local models = import 'models.libsonnet';

local plain = { dance_ga: models.encoders.dance_ga + models.books, ngrams: models.book_ngrams };
// An "epoch" of pretraining is 256,000 pairs.
local pretraining = { data_loader+: { batches_per_epoch: 2000 }, trainer+: { num_epochs: 16, patience: 3 } };
// The teacher has to encode every training pair anyway, so its head is trained on all of them. It
// weights the labels as its students do.
local teacher = models.modernbert + models.weights(0.5) + models.rate(0.0004) + {
  batch_size:: 256,
  trainer+: { num_epochs: 3, patience: null },
};
// One teacher and one pretraining serve both datasets, since the labels of books5 are among those of books8.
local distilled = { teacher:: 'runs/small_model/books8/modernbert-teacher/seed-13/training/model.tar.gz' };
local pretrained(name) = {
  start_from:: 'runs/small_model/books8_extended/%s/seed-13/training/model.tar.gz' % name,
  trainer+: { optimizer+: { lr: super.lr / 2 } },
};

[
  models.on(['books8']) { models: { 'modernbert-teacher': teacher } },
  { datasets: { books8_extended: 'books8_extended' }, models: models.with(pretraining, plain) },
  models.on(['books5', 'books8']) {
    models: plain + std.foldl(function(all, name) all {
      [name + '-distilled']: plain[name] + distilled,
      [name + '-pretrained']: plain[name] + pretrained(name),
      [name + '-pretrained-distilled']: plain[name] + pretrained(name) + distilled,
    }, std.objectFields(plain), {}),
  },
]
