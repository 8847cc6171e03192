import re

from dance_plugins import load_predictor
from tests.training import ROOT, train


def test_the_example_encoder_trains(tmp_path, small_dataset):
    page = (ROOT / "docs/adding-an-encoder.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {"__name__": "anchor_mean"})
    settings = re.findall(r"libsonnet'\) \{(.*?)\}\n```", page, re.S)[-1]
    train("dance_ga", tmp_path, small_dataset, settings + "trainer+: { num_epochs: 1 }")
    assert len(load_predictor(tmp_path, "clause_vector").predict("We left.")["vector"]) == 300


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        for path, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path if path else page).read_text("utf-8", errors="ignore")
            headings = re.findall(r"^#+ (.*)", target.lower(), re.M)
            sections = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            assert not section or section in sections, f"{page.name}: {path}#{section}"
