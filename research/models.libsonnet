// The models of the papers' experiments, with the settings that were chosen on validation data.
local weights(power) = { model+: { class_weight_power: power } };
local ngrams = import '../training_configs/ngrams.jsonnet';
local transformer = import '../training_configs/parts/frozen_roberta.libsonnet';
local encoders = {
  cnn: import '../training_configs/cnn.jsonnet',
  dissent: import '../training_configs/dissent.jsonnet',
  tree_lstm: import '../training_configs/tree_lstm.jsonnet',
  tree_attention: import '../training_configs/tree_attention.jsonnet',
  dance_fa: import '../training_configs/dance_fa.jsonnet',
  dance_ga: import '../training_configs/dance_ga.jsonnet',
  dance_ga_no_gcn: import '../training_configs/dance_ga_no_gcn.jsonnet',
  dance_ga_undirected: import '../training_configs/dance_ga_undirected.jsonnet',
  dance_ga_benepar: import '../training_configs/dance_ga_benepar.jsonnet',
};

// All clause encoders share one recipe, so that only the encoder differs.
local with(recipe) = std.mapWithKey(function(_, config) config { vocabulary: { min_count: { tokens: 5 } } } + recipe, encoders);

{
  desse: with({}) { ngrams: ngrams, transformer: transformer + weights(0.75) },
  novels: with(weights(0.6) + { dropout:: 0.2, trainer+: { optimizer+: { lr: 0.001 } } }) {
    ngrams: ngrams,
    transformer: transformer + weights(0.4) + { trainer+: { optimizer+: { lr: 0.0004 } } },
  },
  // The score weighs the labels equally, and so does training.
  wikipedia: {
    ngrams: ngrams + weights(1),
    word_pairs: (import '../training_configs/word_pairs.jsonnet') + weights(1),
    decomposable_attention: (import '../training_configs/decomposable_attention.jsonnet') {
      data_loader+: { balance_labels: false },
      model+: { class_weights: 'balanced', class_weight_power: 1 },
    },
    transformer: transformer + weights(1) + { join:: 'sentences', trainer+: { optimizer+: { lr: 0.0003 } } },
  },
}
