"""An on-disk cache of parses, keyed by text and parser version."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from dance_plugins.settings import cache_dir
from dance_plugins.storage.blob_cache import BlobCache
from dance_plugins.syntax.clause import DependencyTree, ParsedClause


class ParseCache(BlobCache):
    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path or cache_dir() / "parses-v1.sqlite", "parses")

    def load(self, version: str, texts: Sequence[str]) -> dict[str, ParsedClause]:
        """Return the cached parses of `texts`, omitting any that are missing or corrupt."""
        text_of = {_key(version, text): text for text in texts}
        return {text_of[key]: _decode(parse) for key, parse in self.get(text_of).items()}

    def save(self, version: str, clauses: Mapping[str, ParsedClause]) -> None:
        self.put({_key(version, text): _encode(clause) for text, clause in clauses.items()})


def _key(version: str, text: str) -> bytes:
    return hashlib.blake2b(f"{version}\0{text}".encode(), digest_size=16).digest()


def _encode(clause: ParsedClause) -> bytes:
    tree = clause.tree
    columns = [tree.words, tree.spaces, tree.tags, tree.heads, tree.relations]
    row = [columns, clause.subject, clause.anchor, clause.fell_back]
    return json.dumps(row, separators=(",", ":")).encode()


def _decode(parse: bytes) -> ParsedClause:
    columns, subject, anchor, fell_back = json.loads(parse)
    return ParsedClause(DependencyTree(*columns), subject, anchor, fell_back)
