// The `transformer` config with a frozen, 8-bit RoBERTa. A linear head on the top four layers
// corrects the language model's scores for the connectives. The vectors are cached on disk for
// other runs on the same pairs.
local model_name = 'FacebookAI/roberta-base';

(import '../transformer.jsonnet') {
  batch_size:: 64,
  dataset_reader+: { model_name: model_name },
  model+: { model_name: model_name, output_layers: 4, word_scores: true, dropout: 0, int8: true, cache_vectors: true },
  trainer+: {
    optimizer: { type: 'adamw', lr: 0.0001, parameter_groups: [[['scale$', 'head\\.1\\.bias$'], { lr: 0.02 }]] },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 0 },
  },
}
