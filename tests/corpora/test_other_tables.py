"""Pair tables as other programs and corpora write them."""

import json
import subprocess
import sys
from pathlib import Path

import pyarrow
import pytest
from allennlp.commands.evaluate import evaluate_from_archive
from pyarrow import parquet

from dance_plugins import DanceError, load_predictor
from dance_plugins.cli.main import main
from dance_plugins.corpora import pair
from dance_plugins.corpora.disrpt import read_relations
from dance_plugins.corpora.pair_files import read_pair_file
from tests.training import train, write_pairs


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text, name="a.csv"):
    Path(name).write_text(text)
    return name


def test_discoverys_headers_and_labels():
    labels = ['"however,"', "for_example", "[no-conn]", "my_own_label"]
    text = "sentence1,sentence2,label\n" + "".join(f"A b.,C d.,{label}\n" for label in labels)
    pairs = read_pair_file(saved(text))
    assert [p.label for p in pairs] == ["however", "for example", "none", "my_own_label"]
    assert (pairs[0].first, pairs[0].second) == ("A b.", "C d.")
    (both,) = read_pair_file(saved("sentence1,first,second\nA b c.,B c.,D e.\n"))
    assert both.first == "B c."


def test_parquet_with_the_names_of_its_labels():
    features = {"label": {"_type": "ClassLabel", "names": ["[no-conn]", "so"]}}
    columns = {"sentence1": ["A b."] * 3, "sentence2": ["C d."] * 3, "label": [1, 0, -1]}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    parquet.write_table(pyarrow.table(columns, metadata=metadata), "train.parquet")
    assert [p.label for p in read_pair_file("train")] == ["so", "none", None]
    Path("train.parquet").write_bytes(Path("train.parquet").read_bytes()[:-9])
    with pytest.raises(DanceError, match=r"train\.parquet: the Parquet file is damaged"):
        read_pair_file("train")


def test_a_quote_that_a_later_row_closes_is_named(caplog):
    rows = 'first,second,label\nA b.,C d.,so\n"E f.,G h.,{}\nI j.,K l.,so\nIt is 5",M n.,if\n'
    with pytest.raises(DanceError, match=r"a\.csv:3: a quote opens here and closes only on line 5"):
        read_pair_file(saved(rows.format("but")))
    assert len(read_pair_file(saved(rows.format("cause_effect")))) == 2
    assert "a.csv:3: a quote opens here" in caplog.text
    caplog.clear()
    (only,) = read_pair_file(saved('first,second,label\n"A b,\nc d.",E f.,so\n'))
    assert (only.first, caplog.text) == ("A b,\nc d.", "")


def test_split_and_corpus_take_columns_and_keep_the_others(capsys):
    saved("Arg1;Arg2;Sense;docID\n" + "".join(f"A {n}.;B c.;so;d{n}\n" for n in range(20)))
    columns = ["--columns", "first=Arg1,second=arg2,label=Sense"]
    assert main(["split", "a.csv", "--out", "data", *columns]) == 0
    row = json.loads(Path("data/test.jsonl").read_text().splitlines()[0])
    assert list(row) == ["first", "second", "label", "docID"]
    Path("own").mkdir()
    for split in ("train", "validation", "test"):
        saved(Path("a.csv").read_text(), f"own/{split}.csv")
    assert main(["corpus", "own", *columns]) == 0


def test_a_prediction_keeps_the_users_columns(trained_archive):
    predictor = load_predictor(trained_archive)
    (row,) = predictor.read_inputs(saved("first,second,Annotator,gold\nA b.,C d.,Ann,3\n"))
    prediction = predictor.predict_json(row)
    assert (prediction["Annotator"], prediction["input_gold"]) == ("Ann", "3")


@pytest.mark.slow
def test_an_archive_that_was_trained_with_an_underscore_keeps_its_label(tmp_path, monkeypatch):
    pairs = [("A b.", "C d.", "for_example"), ("E f.", "G h.", "[no-conn]")] * 3
    for split in ("train", "validation"):
        write_pairs(tmp_path / f"{split}.jsonl", pairs)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(pair, "normalize_label", str)
        train("ngrams", "run", tmp_path)
    assert evaluate_from_archive("run/model.tar.gz", "train.jsonl")["f1_for_example"] == 1
    row = {"first": "A b.", "second": "C d.", "label": "for_example"}
    prediction = load_predictor("run/model.tar.gz").predict_json(row)
    assert prediction["gold"] == prediction["label"] == "for_example"


@pytest.mark.parametrize("blank", ["", '""'])
def test_encode_refuses_an_empty_row_but_not_one_at_the_end(trained_archive, blank, capsys):
    command = ["encode", str(trained_archive), "a.csv", "--out", "a.npy"]
    saved(f"text\nA b.\n{blank}\nC d.\n")
    assert main(command) == 1
    assert 'a.csv:3: "text": the clause is empty' in capsys.readouterr().err
    saved(f"text\nA b.\nC d.\n{blank}\n")
    assert main(command) == 0


def test_real_disrpt_rows():
    rows = [
        "doc|unit1_txt|unit2_txt|u1_raw|u2_raw|dir|label",
        f"d|It 's far|It 's blue|It's far|It's blue . {'And more . ' * 600}|1<2|a",
        "d|* * *|The next chapter opens here|||_|b",
        "d||The next chapter opens here|||1>2|c",
        "d|______|Please sign on the line above|||1>2|d",
    ]
    pairs = read_relations(saved("\n".join(rows).replace("|", "\t"), "a.rels"))
    assert [(p.first, p.label) for p in pairs] == [
        ("It's far", "a"),
        ("* * *", "b"),
        ("...", "c"),
        ("______", "d"),
    ]
    assert pairs[0].second == "It's blue"
    with pytest.raises(DanceError, match=r"a\.rels:2: the text is blanked"):
        read_relations(saved(f"{rows[0]}\nd|__ ___|___ _|||1<2|a".replace("|", "\t"), "a.rels"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "out", "message"),
    [("", "a.npy", "the clause is empty"), ("A b.", "a.txt/a.npy", "not a writable folder")],
)
def test_encode_reports_faults_without_a_traceback(trained_archive, text, out, message):
    # As a program of its own, since AllenNLP can replace the exception hook.
    command = ["encode", trained_archive, saved(f"{text}\nC d.", "a.txt"), "--out", out]
    result = subprocess.run(
        [sys.executable, "-m", "dance_plugins.cli", *command], capture_output=True, text=True
    )
    assert result.returncode == 1 and message in result.stderr and "Traceback" not in result.stderr
