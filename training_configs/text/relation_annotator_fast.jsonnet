// The model of `dance annotate --fast`, which needs no transformer.
(import 'relation_annotator.jsonnet') { model_name:: null }
