// DAnCE-GA over a transformer's word vectors, in place of the BiLSTM.
local words = { type: 'transformer_words', model_name: std.extVar('DANCE_TRANSFORMER'), max_length: 510 };

(import 'dance_ga.jsonnet') {
  vectors+:: { dim: 768, trainable: false },
  word_embedder:: words { train_parameters: $.vectors.trainable },
  encoder+:: { contextualizer: { type: 'pass_through', input_dim: $.vectors.dim } },
  dataset_reader+: { token_indexers+: { words: words } },
}
