// DAnCE-GA with the anchor from a constituency parse, as in the paper.
(import 'dance_ga.jsonnet') {
  dataset_reader+: {
    tokenizer+: { anchor_source: { type: 'benepar', model: std.extVar('DANCE_BENEPAR_MODEL') } },
  },
}
