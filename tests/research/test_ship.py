import pytest

from dance_plugins import load_predictor
from research.recipes.ship import shrink


def test_a_shrunk_archive_is_smaller_and_keeps_the_offsets_of_common_words(
    trained_archive, tmp_path
):
    shrink(trained_archive, small := tmp_path / "small.tar.gz", words=4)
    assert small.stat().st_size < 0.55 * trained_archive.stat().st_size
    before, after = (
        load_predictor(path).model.text_field_embedder.token_embedder_words.offsets.detach()
        for path in (trained_archive, small)
    )
    assert after[:4].numpy() == pytest.approx(before[:4].numpy(), abs=1e-4)
    assert after[:4].any() and before[4:].any() and not after[4:].any()
