// The advisor's tagger, which learns from the answers of tagger_large.jsonnet. It needs a GPU.
(import '../../training_configs/text/fault_tagger.jsonnet') {
  pieces_a_batch:: 8192,
  dataset_reader+: { copies: 4, workers: 5, seed: 1 },
  train_data_path: { path: 'corpora/tagger/taught', teacher: 'runs/tagger_large/model.tar.gz' },
  validation_data_path: 'corpora/tagger/validation',
  model+: { backbone+: { layers: 22, adapted_layers: 18, rank: 16 } },
  trainer+: { learning_rate_scheduler+: { warmup_steps: 100 } },
}
