// The models of the papers' experiments, with the settings that were chosen on validation data.
local weights(power) = { model+: { class_weight_power: power } };
local rate(lr) = { trainer+: { optimizer+: { lr: lr } } };
local ngrams = import '../training_configs/ngrams.jsonnet';
local attention = import '../training_configs/decomposable_attention.jsonnet';
local transformer = import '../training_configs/parts/frozen_modernbert.libsonnet';
local encoders = {
  cnn: import '../training_configs/cnn.jsonnet',
  dissent: import '../training_configs/dissent.jsonnet',
  tree_lstm: import '../training_configs/tree_lstm.jsonnet',
  tree_attention: import '../training_configs/tree_attention.jsonnet',
  dance_fa: import '../training_configs/dance_fa.jsonnet',
  dance_ga: import '../training_configs/dance_ga.jsonnet',
  dance_ga_no_gcn: import '../training_configs/dance_ga_no_gcn.jsonnet',
  dance_ga_undirected: import '../training_configs/dance_ga_undirected.jsonnet',
};

{
  weights:: weights,
  rate:: rate,
  encoders:: encoders,
  ngrams:: ngrams,
  transformer:: transformer,
  attention:: attention,
  word_pairs:: import '../training_configs/word_pairs.jsonnet',
  // Train on a random part of the training pairs, and stop on one of the validation pairs.
  part(train, validation=null):: {
    train_data_path: local path = super.train_data_path; { path: path } + train,
    [if validation != null then 'validation_data_path']:
      local path = super.validation_data_path; { path: path } + validation,
  },
  sample(pairs):: self.part({ sample: pairs }),
  // The score weighs the labels equally, and so does training.
  sentence_transformer:: transformer + weights(1) + rate(0.0003) + self.part({ per_label: 300 }) + {
    join:: 'sentences',
    trainer+: { num_epochs: 6, patience: null },
  },
  // With labels drawn evenly, the rarest are seen many times over, so an "epoch" is 8,000 pairs.
  drawn_evenly(correction):: {
    data_loader+: { balance_labels: true, batches_per_epoch: std.floor(8000 / super.batch_size) },
    model+: { class_weights: null, prior_correction: correction },
  },
  drawn_as_they_are(correction):: {
    data_loader+: { balance_labels: false, batches_per_epoch: std.floor(22000 / super.batch_size) },
    model+: { class_weights: null, prior_correction: correction },
  },
  // On the books, an "epoch" is 64,000 pairs, so that the validation curve has enough points.
  // Twenty of them take about half an hour of one core.
  books_budget:: {
    batch_size:: 128,
    data_loader+: { batches_per_epoch: 500 },
    trainer+: { num_epochs: 20, patience: 4 },
  },
  books_recipe(lr, dropout, power):: self.books_budget + rate(lr) + weights(power) + {
    dropout:: dropout,
    trainer+: { moving_average+: { decay: 0.998 } },
  },
  // The best of tuning.jsonnet, for DisSent and for DAnCE alike. All clause encoders share it.
  books:: self.books_recipe(lr=0.001, dropout=0.1, power=0.5),
}
