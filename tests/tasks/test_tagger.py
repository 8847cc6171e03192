"""The faults that the reader plants, and a tagger that learns them."""

from collections import Counter
from itertools import product

import pytest

from dance_plugins import load_advisor, load_predictor
from dance_plugins.data.fault_reader import FaultReader
from dance_plugins.errors import DanceError
from dance_plugins.tasks.faults.tags import Tag
from tests.training import train

PARAGRAPH = (
    "We stayed at home because it was raining. If the sun comes out, we will go to the park. "
    "My brother likes bread, cheese, and milk. However, he never cooks. "
    "The reason is that he is lazy. "
    "Although the kitchen is small, we eat there. The dog barks, but it never bites."
)


def planted(tmp_path, transformer, **settings):
    (tmp_path / "clean.txt").write_text(PARAGRAPH)
    reader = FaultReader(str(transformer), copies=900, **settings)
    return list(reader.read_tagged(str(tmp_path / "clean")))


def test_each_kind_of_fault_is_planted_at_its_tag(tmp_path, tiny_transformer):
    seen = Counter()
    for text, tags in planted(tmp_path, tiny_transformer, slip_rate=0):
        for offset, tag in tags.items():
            before, seen[tag] = text[:offset].rstrip(), seen[tag] + 1
            if tag in (Tag.FRAGMENT, Tag.OPENING_FRAGMENT, Tag.SPLICE):
                assert before[-1] == ("," if tag == Tag.SPLICE else "."), (text, tag)
            assert tag != Tag.FUSED or before[-1].isalpha()
            assert tag != Tag.MISSING_CONJUNCTION or text[offset:].startswith("milk")
            assert tag != Tag.MISSING_COMMA or before[-1].isalpha()
            assert tag != Tag.MISPLACED_COMMA or before[-1] == ","
    assert {*seen} | {Tag.NONE} == {*Tag}


def test_slips_are_not_faults_and_the_seed_decides(tmp_path, tiny_transformer):
    made = planted(tmp_path, tiny_transformer, fault_rate=0)
    assert len({text for text, _ in made}) > 50
    assert {tag for _, tags in made for tag in tags.values()} <= {
        Tag.MISSING_COMMA,
        Tag.MISPLACED_COMMA,
    }
    assert made == planted(tmp_path, tiny_transformer, fault_rate=0)
    assert made != planted(tmp_path, tiny_transformer, fault_rate=0, seed=1)


@pytest.mark.parametrize(
    ("marked", "versions"),
    [
        (
            "We stayed at home. {{fragment}}Because of the rain.",
            {
                "We stayed at home. Because of the rain.": {19: Tag.FRAGMENT},
                "We stayed at home because of the rain.": {},
                "We stayed at home, because of the rain.": {},
            },
        ),
        (
            "If it rains and we have no coat {{missing-comma}}we stay.",
            {
                "If it rains and we have no coat we stay.": {32: Tag.MISSING_COMMA},
                "If it rains and we have no coat, we stay.": {},
                "If it rains and we have no coat. We stay.": {33: Tag.OPENING_FRAGMENT},
            },
        ),
    ],
)
def test_a_marked_fault_is_tagged_or_repaired(tmp_path, tiny_transformer, marked, versions):
    (tmp_path / "a.txt").write_text(marked)
    made = FaultReader(str(tiny_transformer), 60, slip_rate=0).read_tagged(str(tmp_path / "a"))
    assert dict(made) == versions


@pytest.mark.slow
def test_a_users_tagger_learns_and_advises(tmp_path, tiny_transformer, trained_archive):
    subjects, predicates = (
        ("We", "They", "She"),
        ("left the house", "closed the door", "walked home"),
    )
    sentences = [f"{subject} {predicate}." for subject, predicate in product(subjects, predicates)]
    paragraphs = [" ".join(each) for each in product(sentences, repeat=2)]
    held_out = paragraphs.pop(4)
    for split, texts in (("train", paragraphs), ("validation", [held_out])):
        (tmp_path / f"{split}.txt").write_text("\n\n".join(texts))
    changes = f"""model_name:: '{tiny_transformer}', pieces_a_batch:: 200,
        dataset_reader+: {{ copies: 4, slip_rate: 0, fault_rate: 1.5 }},
        model+: {{ layers: 2, adapted_layers: 2, rank: 4, bfloat16: false }},
        trainer+: {{ num_epochs: 8, optimizer+: {{ lr: 0.01 }} }}"""
    train("text/fault_tagger", tmp_path / "run", tmp_path, changes)
    advisor = load_advisor(trained_archive, archive := tmp_path / "run/model.tar.gz")
    assert advisor.suggest(held_out) == [] == load_predictor(archive).predict(held_out)["faults"]
    for mark, rule in ((",", "comma-splice"), ("", "fused-sentence")):
        (advice,) = advisor.suggest(held_out.replace(". They", f"{mark} they"))
        assert advice.rule == rule and held_out in [each.rewrite for each in advice.suggestions]

    # The text has run-ons without a mark, and none is planted. Only the teacher can tag them.
    (tmp_path / "train.txt").write_text("\n\n".join(paragraphs).replace(". They", " they"))
    taught = f""", dataset_reader+: {{ copies: 4, slip_rate: 0, fault_rate: 0 }},
        train_data_path: {{ path: '{tmp_path}/train', teacher: '{archive}' }}"""
    changes = changes.replace("dataset_reader+: { copies: 4, slip_rate: 0, fault_rate: 1.5 },", "")
    train("text/fault_tagger", tmp_path / "student", tmp_path, changes + taught)
    student = load_predictor(tmp_path / "student/model.tar.gz")
    faults = student.predict(held_out.replace(". They", " they"))["faults"]
    assert [fault["tag"] for fault in faults] == ["fused"]


def test_a_teacher_must_be_a_tagger(tmp_path, tiny_transformer, trained_archive):
    (tmp_path / "a.txt").write_text(PARAGRAPH)
    reader = FaultReader(str(tiny_transformer))
    for teacher, cause in ((trained_archive, "must be a fault tagger"), ("tagger", "word pieces")):
        with pytest.raises(DanceError, match=cause):
            list(reader.read({"path": str(tmp_path / "a"), "teacher": str(teacher)}))


@pytest.mark.slow
def test_a_tagger_takes_the_shape_of_the_one_that_it_starts_from(tmp_path, tiny_transformer):
    for split in ("train", "validation"):
        (tmp_path / f"{split}.txt").write_text(PARAGRAPH)
    name, first = f"model_name:: '{tiny_transformer}'", tmp_path / "first"
    shape = "model+: { backbone+: { layers: 2, adapted_layers: 1, rank: 3 } }"
    train("text/fault_tagger", first, tmp_path, f"{name}, {shape}")
    changes = f"{name}, start_from:: '{first}/model.tar.gz'"
    without_backbone = (
        "model: { type: 'fault_tagger', model_name: $.model_name, start_from: $.start_from }"
    )
    for number, each in enumerate((changes, f"{changes}, {without_backbone}")):
        train("text/fault_tagger", tmp_path / str(number), tmp_path, each)
        assert load_predictor(tmp_path / f"{number}/model.tar.gz").model.encoder.depth == 2
