// The `transformer` config with a frozen, 8-bit ModernBERT. A linear head on the top four layers
// corrects the language model's scores for the connectives. The vectors are cached on disk for
// other runs on the same pairs.
local model_name = 'answerdotai/ModernBERT-base';

(import 'frozen_roberta.libsonnet') {
  dataset_reader+: { model_name: model_name },
  model+: { model_name: model_name, normalize_layers: true },
}
