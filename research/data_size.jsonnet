// Learning curves over the amount of training data. Run it with --validation-only.
local models = import 'models.libsonnet';

// A dataset's name says how many of its first training pairs are used.
local grid(name, dataset, family, names, epochs, pairs) = {
  datasets: { ['%s-first-%d' % [name, pairs]]: dataset },
  models: {
    [model]: family[model] {
      dataset_reader+: { max_instances: pairs },
      validation_dataset_reader: family[model].dataset_reader,
      trainer+: { num_epochs: epochs, patience: 2 },
    }
    for model in names
  },
};
local wikipedia = { path: 'corpora/wikipedia', equal_labels: true };

[grid('novels5', 'corpora/novels5', models.novels, ['ngrams', 'dance_ga'], 5, 6300)]
+ [grid('wikipedia', wikipedia, models.wikipedia, ['ngrams', 'word_pairs', 'decomposable_attention'], 8, 1800)]
