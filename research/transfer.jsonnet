// Does an encoder that was pretrained on connectives help with GDTB's implicit relations?
// It needs disrpt/gdtb_{train,dev,test}.rels in DANCE_DATA_DIR, and the run books5/dance_ga.
local models = import 'models.libsonnet';

local gdtb(reader) = {
  dataset_reader+: {
    type: reader,
    relation_types: ['implicit'],
    level: 1,
    // One training row is misspelt. As a fifth label it would count in macro-F1.
    rename: { cmparison: 'comparison' },
  },
  train_data_path: 'disrpt/gdtb_train.rels',
  validation_data_path: 'disrpt/gdtb_dev.rels',
  test_data_path: 'disrpt/gdtb_test.rels',
};
local scratch = models.encoders.dance_ga + gdtb('disrpt') + { trainer+: { num_epochs: 20, patience: 3 } };

{
  datasets: { gdtb_implicit: 'gdtb' },
  seeds: [13, 14, 15],
  models: {
    ngrams: models.ngrams + gdtb('disrpt'),
    from_scratch: scratch,
    pretrained: scratch { start_from:: 'runs/papers/books5/dance_ga/seed-13/training/model.tar.gz' },
    // No label is a word, so the head has no scores of the language model's to start from.
    modernbert: models.modernbert + gdtb('disrpt_cloze') + models.rate(0.001) + {
      join:: 'sentences',
      model+: { word_scores: false },
    },
  },
}
