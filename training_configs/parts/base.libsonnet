// Shared settings for the data, the data loaders and the trainer. Fields with `::` are hidden from
// AllenNLP, and exist for other configs to override.
local dataset = std.rstripChars(std.extVar('DANCE_DATASET'), '/');
local preset = std.extVar('DANCE_PRESET');
assert std.member(['default', 'paper'], preset) : 'DANCE_PRESET is "default" or "paper", not "%s"' % preset;

{
  paper:: preset == 'paper',
  batch_size:: 64,
  // An archive to fine-tune, and whether to train only its classifier.
  start_from:: null,
  freeze:: false,
  // An archive whose probabilities are used as soft targets (distillation).
  teacher:: null,
  // More training pairs, which only the teacher labels.
  unlabelled:: null,
  // How many more such pairs to make from the sides of the training pairs.
  recombined:: null,
  // A spaCy model, or a GloVe or word2vec file.
  vectors:: { source: 'en_core_web_lg', dim: 300, trainable: false },
  word_embedder:: { type: 'word_vectors', source: $.vectors.source, trainable: $.vectors.trainable },

  dataset_reader: {
    type: 'pairs',
    tokenizer: { type: 'words' },
    token_indexers: { words: { type: 'word_vectors' } },
  },
  local more = std.prune({ unlabelled: $.unlabelled, recombined: $.recombined }),
  train_data_path: if more == {} then dataset + '/train' else { path: dataset + '/train' } + more,
  validation_data_path: dataset + '/validation',
  datasets_for_vocab_creation: ['train'],
  data_loader: { type: 'pairs', batch_size: $.batch_size, shuffle: true, [if $.teacher != null then 'teacher']: $.teacher },
  validation_data_loader: { type: 'pairs', batch_size: $.batch_size },

  // Rare connectives count as much as "and" in macro-F1, so they weigh more in the loss.
  model: (if $.paper then {} else { class_weights: 'balanced', class_weight_power: 0.75 }) + $.fine_tuning,
  fine_tuning:: {
    [if $.start_from != null then 'start_from']: $.start_from,
    [if $.freeze then 'freeze']: true,
  },

  // If cuda_device is not set, training uses a GPU when a working one is available.
  trainer: {
    optimizer: { type: 'adam', lr: 0.001 },
    num_epochs: if $.paper then 50 else 10,
    patience: if $.paper then 5 else 3,
    validation_metric: '+macro_f1',
    run_confidence_checks: false,
  },
  random_seed: 13,
  numpy_seed: $.random_seed,
  pytorch_seed: $.random_seed,
}
