// A masked language model reads both sides, and a head on the mask token predicts the connective.
local model_name = std.extVar('DANCE_TRANSFORMER');

(import 'parts/base.libsonnet') {
  // 0 freezes the transformer, n trains its top n layers, and null fine-tunes all of it.
  trainable_layers:: 0,
  // 'clauses' reads "A <mask> b.", and 'sentences' reads "A. <mask>, b."
  join:: 'clauses',
  // Whether to read a pair's `before` and `after` too.
  context:: false,
  batch_size:: 32,
  dataset_reader: { type: 'cloze', model_name: model_name, join: $.join, [if $.context then 'context']: true },
  model+: { type: 'cloze_transformer', model_name: model_name, trainable_layers: $.trainable_layers },
  trainer+: {
    optimizer: { type: 'adamw', lr: 0.001, parameter_groups: [[['^(module\\.)?encoder\\.'], { lr: 3e-5 }]] },
    grad_norm: 5,
  },
}
