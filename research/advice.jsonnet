// The default advisor's two models. `make models` builds their corpora and runs this.
local transformer = (import '../training_configs/parts/frozen_roberta.libsonnet') {
  // The probabilities are calibrated afterwards, so the loss needs no class weights.
  model+: { class_weights: null },
  trainer+: { num_epochs: 4, patience: null, validation_metric: '-loss' },
};
local rates = { clauses: 0.0001, sentences: 0.0003 };

[
  {
    models: { transformer: transformer { join:: unit, trainer+: { optimizer+: { lr: rates[unit] } } } },
    datasets: { ['advice_' + unit]: 'corpora/advice_' + unit },
  }
  for unit in std.objectFields(rates)
]
