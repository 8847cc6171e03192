// The experiments of both papers. docs/results.md says how to make the corpora, and what is cut down.
local models = import 'models.libsonnet';

// On one dataset, all models have the same epochs and patience.
local pick(family, names, epochs) = {
  [name]: family[name] { trainer+: { num_epochs: epochs, patience: 2 } }
  for name in names
};
local seeded = ['dance_ga', 'dissent'];
local others = ['ngrams', 'cnn', 'tree_lstm', 'tree_attention', 'dance_fa', 'transformer'];
local ablations = ['dance_ga_no_gcn', 'dance_ga_undirected'];

[
  { datasets: { desse5: 'desse5' }, models: pick(models.desse, seeded + others + ablations + ['dance_ga_benepar'], 4) },
  { datasets: { desse8: 'desse8' }, models: pick(models.desse, seeded + others, 3) },
  { datasets: { novels5: 'corpora/novels5' }, models: pick(models.novels, seeded, 5), seeds: [13, 14, 15] },
  { datasets: { novels5: 'corpora/novels5' }, models: pick(models.novels, others + ablations, 5) },
  { datasets: { novels8: 'corpora/novels8' }, models: pick(models.novels, seeded + others, 3) },
  {
    datasets: { wikipedia: { path: 'corpora/wikipedia', equal_labels: true } },
    models: pick(models.wikipedia, std.objectFields(models.wikipedia), 8),
  },
]
