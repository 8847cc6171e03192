// `transformer` on a frozen ModernBERT, in 8-bit integers. A linear head on its top four layers corrects
// its own scores for the connectives. The vectors are kept on disk, for other runs on the same pairs.
local model_name = 'answerdotai/ModernBERT-base';

(import 'frozen_roberta.libsonnet') {
  dataset_reader+: { model_name: model_name },
  model+: { model_name: model_name, normalize_layers: true },
}
