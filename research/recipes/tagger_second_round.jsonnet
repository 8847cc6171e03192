// The tagger's second round, which is short enough for a CPU.
(import '../../training_configs/text/fault_tagger.jsonnet') {
  start_from:: 'runs/tagger/model.tar.gz',
  dataset_reader+: { seed: 2, fault_rate: 0.8 },
  train_data_path: 'corpora/tagger/second_round',
  validation_data_path: 'corpora/tagger/validation',
  trainer+: { optimizer+: { lr: 0.00008 }, learning_rate_scheduler+: { warmup_steps: 5 } },
}
