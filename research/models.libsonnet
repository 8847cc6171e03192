// The models of the papers' experiments, with the settings that were chosen on validation data.
local weights(power) = { model+: { class_weight_power: power } };
local rate(lr) = { trainer+: { optimizer+: { lr: lr } } };
local ngrams = import '../training_configs/ngrams.jsonnet';
local attention = import '../training_configs/decomposable_attention.jsonnet';
local modernbert = import '../training_configs/modernbert.jsonnet';
local large = import '../training_configs/modernbert_large.jsonnet';
local encoders = {
  cnn: import '../training_configs/cnn.jsonnet',
  dissent: import '../training_configs/dissent.jsonnet',
  tree_lstm: import '../training_configs/tree_lstm.jsonnet',
  tree_attention: import '../training_configs/tree_attention.jsonnet',
  dance_fa: import '../training_configs/dance_fa.jsonnet',
  dance_ga: import '../training_configs/dance_ga.jsonnet',
  dance_ga_no_gcn: import '../training_configs/dance_ga_no_gcn.jsonnet',
  dance_ga_undirected: import '../training_configs/dance_ga_undirected.jsonnet',
};
local frozen = { model_name: 'answerdotai/ModernBERT-base' };
local graph_over_transformer = (import '../training_configs/dance_ga_transformer.jsonnet') {
  word_embedder+:: frozen { int8: true, cache_vectors: true },
  dataset_reader+: { token_indexers+: { words+: frozen } },
};
// The training pairs of each label, as `dance corpus books8` prints them.
local book_pairs = { and: 120792, but: 46733, 'if': 46241, when: 43093, before: 9878, though: 6595, because: 6260, so: 2406 };

{
  weights:: weights,
  rate:: rate,
  encoders:: encoders,
  // If these match DAnCE, then neither the graph nor the choice of the anchor's words adds anything.
  controls:: {
    bilstm_max: encoders.dissent { encoder+:: { attention: false } },
    dance_ga_random_anchor: encoders.dance_ga { dataset_reader+: { tokenizer+: { anchor_source: { type: 'random' } } } },
  },
  ngrams:: ngrams,
  with(recipe, configs):: std.mapWithKey(function(_, config) config + recipe, configs),
  // The label mixes are those of the paper's Book-Simpl.
  datasets:: {
    books5: { path: 'books5', label_mix: { and: 33, but: 28, because: 8, 'if': 5, when: 27 } },
    books8: {
      path: 'books8',
      label_mix: { and: 29, but: 24, because: 4, 'if': 7, when: 23, before: 8, though: 3, so: 1 },
    },
    desse5: 'desse5',
    desse8: 'desse8',
    wikipedia20: { path: 'wikipedia20', equal_labels: true },
  },
  on(names):: { datasets: { [name]: $.datasets[name] for name in names } },
  modernbert:: modernbert,
  // Turns a config that is based on `modernbert` into one that is based on `modernbert_large`.
  large:: { model_name:: large.model_name, precision:: large.precision },
  // ModernBERT-large with adapters, for one pass over all the pairs of the books. It needs a GPU.
  adapted_large:: large + weights(0.5) + {
    adapted_layers:: 14,
    batch_size:: 256,
    trainer+: { num_epochs: 1, patience: null },
  },
  // Large batches suit a GPU. An "epoch" is 128,000 pairs.
  long_budget(lr):: rate(lr) + {
    batch_size:: 512,
    data_loader+: { batches_per_epoch: 250 },
    trainer+: { num_epochs: 24, patience: 5, moving_average: { type: 'periodic', decay: 0.996 } },
  },
  // The teachers are runs of papers.jsonnet.
  taught_by(run, weight, temperature):: {
    teacher:: 'runs/papers/%s/seed-13/training/model.tar.gz' % run,
    model+: { teacher_weight: weight, teacher_temperature: temperature },
  },
  student(model, weight, temperature)::
    model + self.books + self.long_budget(0.002) + self.taught_by('books8/modernbert_large-adapted', weight, temperature),
  // The teacher also labels the non-simple pairs of the books, and recombined ones. An "epoch" is 256,000 pairs.
  augmented(dataset):: self.taught_by('books8/modernbert_large-adapted', 0.8, 1) + {
    unlabelled:: dataset + '_extended/train',
    recombined:: 400000,
    batch_size:: 1024,
    data_loader+: { batches_per_epoch: 250 },
    trainer+: { num_epochs: 20, patience: 4 },
  },
  wide:: { hidden_dim:: 384, model+: { feedforward+: { hidden_dims: 512 } } },
  // The teacher labels `pairs` adjacent sentences of the training articles, besides the labelled ones.
  sentence_student(model, pairs):: model + self.long_budget(0.002) + self.taught_by('wikipedia20/modernbert_large', 0.8, 1) + {
    unlabelled:: if pairs > 0 then { path: 'wikipedia20/unlabelled', sample: pairs },
    data_loader+: { balance_labels: false, batches_per_epoch: 150 } + if pairs > 0 then { unlabelled_per_label: 40000 } else {},
    model+: { class_weights: null, prior_correction: 0.8 },
  },
  attention:: attention,
  word_pairs:: import '../training_configs/word_pairs.jsonnet',
  // The same frozen vectors, under the anchor graph and under plain pooling.
  over_transformer:: {
    dance_ga_transformer: graph_over_transformer,
    pooled_transformer: graph_over_transformer {
      encoder:: { type: 'dissent', attention: false, contextualizer: graph_over_transformer.encoder.contextualizer },
    },
  },
  // One layer gives a transformer's word vectors the width and the range of the BiLSTM's. Pooled as they
  // are, their products reach 1,000 and saturate the classifier's tanh.
  projected:: {
    encoder+:: {
      contextualizer: {
        type: 'feedforward',
        feedforward: { input_dim: 768, num_layers: 1, hidden_dims: 256, activations: 'tanh' },
      },
    },
  },
  // Train on a random part of the training pairs, and stop on one of the validation pairs.
  part(train, validation=null):: {
    train_data_path: local path = super.train_data_path; { path: path } + train,
    [if validation != null then 'validation_data_path']:
      local path = super.validation_data_path; { path: path } + validation,
  },
  sample(pairs):: self.part({ sample: pairs }),
  // The score weighs the labels equally, and so does training.
  sentence_transformer(per_label):: modernbert + weights(1) + rate(0.0003) + self.part({ per_label: per_label }) + {
    join:: 'sentences',
    trainer+: { num_epochs: 6, patience: null },
  },
  // A random sample would hold few pairs of the rare labels. So each label gives at most `most`, and
  // counts in the loss as its number of pairs in all the books, to the power 0.7.
  book_transformer(labels, most=4000)::
    local taken(label) = std.min(book_pairs[label], most);
    local worth(label) = std.pow(book_pairs[label], 0.7);
    local scale = std.sum(std.map(taken, labels)) / std.sum(std.map(worth, labels));
    modernbert + rate(0.0004) + self.part({ per_label: most }) + {
      model+: { class_weights: { [l]: std.round(1000 * scale * worth(l) / taken(l)) / 1000 for l in labels } },
      trainer+: { num_epochs: 4, patience: null },
    },
  // With labels drawn evenly, the rarest are seen many times over, so an "epoch" is 8,000 pairs.
  drawn_evenly(correction):: {
    data_loader+: { balance_labels: true, batches_per_epoch: std.floor(8000 / super.batch_size) },
    model+: { class_weights: null, prior_correction: correction },
  },
  drawn_as_they_are(correction):: {
    data_loader+: { balance_labels: false, batches_per_epoch: std.floor(22000 / super.batch_size) },
    model+: { class_weights: null, prior_correction: correction },
  },
  wikipedia_budget:: { trainer+: { num_epochs: 16, patience: 4 } },
  // Its validation curve is rough, so it keeps an average of its weights, as the clause encoders do.
  averaged_attention:: attention + self.drawn_as_they_are(1.1) + rate(0.002) + {
    model+: { attend_dropout: 0.3, compare_dropout: 0.2 },
    trainer+: { num_epochs: 28, patience: 6, moving_average: { type: 'periodic', decay: 0.998 } },
  },
  // On the books, an "epoch" is 64,000 pairs, so that the validation curve has enough points.
  // Twenty of them take about half an hour of one core.
  books_budget:: {
    batch_size:: 128,
    data_loader+: { batches_per_epoch: 500 },
    trainer+: { num_epochs: 20, patience: 4 },
  },
  books_recipe(lr, dropout, power):: self.books_budget + rate(lr) + weights(power) + {
    dropout:: dropout,
    trainer+: { moving_average+: { decay: 0.998 } },
  },
  // The best of tuning.jsonnet, for DisSent and for DAnCE alike. All clause encoders share it.
  books:: self.books_recipe(lr=0.001, dropout=0.1, power=0.5),
  book_ngrams:: ngrams + self.books_budget + weights(0.5) + rate(0.1),
  // With 8 labels the validation curve is rough, and the shared recipe stops early.
  more_dropout:: self.books { dropout:: 0.3, trainer+: { patience: 8 } },
}
