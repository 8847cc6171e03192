import struct

import pytest

from dance_plugins.corpora.vector_files import read_vector_file
from dance_plugins.errors import DanceError

FILES = {
    "glove.txt": "café 1 2\nup -3 0.5\n".encode(),
    "word2vec.txt": "2 2\r\ncafé 1 2 \r\nup -3 0.5 \r\n".encode(),
    "word2vec.bin": b"2 2\ncaf\xc3\xa9 %b\nup %b\n"
    % (struct.pack("<2f", 1, 2), struct.pack("<2f", -3, 0.5)),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    words, vectors = read_vector_file(tmp_path / name)
    assert (words, vectors.tolist()) == (["café", "up"], [[1, 2], [-3, 0.5]])


@pytest.mark.parametrize("line", ["up 1", "up 1 x", "up 0.1 0.2 0.3", "up 1 nan"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "v.txt").write_text(f"a 1 2\n. . . 1 2\n{line}\n")
    with pytest.raises(DanceError, match=r"v\.txt:3: expected a word and 2 numbers"):
        read_vector_file(tmp_path / "v.txt")
