// The fault tagger for writing advice. It learns from synthetic faults that the reader inserts into
// clean text, so DANCE_DATASET is a folder in which `train` and `validation` are documents or
// folders of documents.
local dataset = std.rstripChars(std.extVar('DANCE_DATASET'), '/');

{
  model_name:: 'answerdotai/ModernBERT-base',
  // A trained tagger to continue from, such as the one that `dance model tagger` prints. It gives
  // the number of layers and the size of the adapters.
  start_from:: null,
  pieces_a_batch:: 1024,

  dataset_reader: { type: 'linking_faults', model_name: $.model_name },
  train_data_path: dataset + '/train',
  validation_data_path: dataset + '/validation',
  vocabulary: { type: 'empty' },
  data_loader: { batch_sampler: { type: 'max_tokens_sampler', max_tokens: $.pieces_a_batch, sorting_keys: ['ids'], padding_noise: 0.03 } },
  model: {
    type: 'fault_tagger',
    backbone: { type: 'adaptable_transformer', model_name: $.model_name, precision: 'bfloat16' }
              + if $.start_from == null then { layers: 12, adapted_layers: 9, rank: 32 } else {},
    [if $.start_from != null then 'start_from']: $.start_from,
  },
  trainer: {
    optimizer: { type: 'adamw', lr: 0.001, weight_decay: 0.01 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 30 },
    grad_norm: 1,
    checkpointer: { save_every_num_seconds: 300 },
    num_epochs: 1,
    validation_metric: '-loss',
    run_confidence_checks: false,
  },
  random_seed: 13,
  numpy_seed: $.random_seed,
  pytorch_seed: $.random_seed,
}
