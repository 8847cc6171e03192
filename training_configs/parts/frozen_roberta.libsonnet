// `transformer` as a linear head on the top four layers of a frozen RoBERTa, in 8-bit integers.
// Its vectors are kept on disk, so that runs on the same pairs share them.
local model_name = 'FacebookAI/roberta-base';

(import '../transformer.jsonnet') {
  batch_size:: 64,
  dataset_reader+: { model_name: model_name },
  model+: { model_name: model_name, output_layers: 4, int8: true, cache_vectors: true, dropout: 0 },
  trainer+: {
    optimizer: { type: 'adamw', lr: 0.0005 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 0 },
  },
}
