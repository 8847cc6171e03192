// The teacher of the advisor's tagger. It needs a GPU. `python -m research.recipes.text_corpora` makes its text.
(import '../../training_configs/text/fault_tagger.jsonnet') {
  model_name:: 'answerdotai/ModernBERT-large',
  pieces_a_batch:: 8192,
  dataset_reader+: { copies: 3, workers: 5 },
  train_data_path: 'corpora/tagger/train',
  validation_data_path: 'corpora/tagger/validation',
  model+: { backbone+: { layers: 28, adapted_layers: 22, rank: 32 } },
  trainer+: { optimizer+: { lr: 0.0006 }, learning_rate_scheduler+: { warmup_steps: 100 } },
}
