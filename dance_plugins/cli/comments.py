"""Where `dance suggest --comments` writes, which is never over an essay."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from dance_plugins.advice.handing_back import class_table, commented, suffix_for
from dance_plugins.advice.results import Review
from dance_plugins.errors import input_error
from dance_plugins.storage.writing import atomic_path, write_csv
from dance_plugins.text.essay import Essay

TABLE = "class.csv"


class Handouts:
    """`out` is a file for one essay, and a folder for a folder of essays or for several."""

    def __init__(self, out: Path, given: Sequence[str], files: Sequence[str]) -> None:
        self.out, self._files = out, [Path(name) for name in files if Path(name).is_file()]
        folders = [Path(name).resolve() for name in given if Path(name).is_dir()]
        self.is_folder = bool(folders) or len(files) > 1 or out.is_dir()
        self._written: set[str] = set()
        places = [*folders, *(path.absolute().parent.resolve() for path in self._files)]
        self._root = Path(os.path.commonpath(places)) if places else Path()
        if self.is_folder and (
            out.is_file() or (out.suffix in (".docx", ".html") and not out.exists())
        ):
            raise input_error(out, None, "for several essays, --comments takes a folder")
        if self.is_folder and any(out.resolve().is_relative_to(folder) for folder in folders):
            raise input_error(out, None, "choose a folder outside that of the essays")
        self._check(out)

    def write(self, name: str, essay: Essay, review: Review) -> Path:
        suffix, path = suffix_for(essay), self.out
        if self.is_folder:
            path = self.out / self._relative(name)
            # essay.txt and essay.md must not both become essay.html.
            path = path if path.suffix.lower() == suffix else path.with_name(path.name + suffix)
        elif path.suffix.lower() != suffix and (path.is_file() or not path.exists()):
            raise input_error(path, None, f"this essay's comments go into a {suffix} file")
        self._check(path)
        if str(path).casefold() in self._written:
            raise input_error(path, None, "another essay's comments have this name; rename one")
        self._written.add(str(path).casefold())
        with atomic_path(path) as scratch:
            scratch.write_bytes(commented(essay, review, Path(name).name))
        return path

    def write_table(self, reviews: Mapping[str, Review]) -> Path:
        self._check(path := self.out / TABLE)
        write_csv(path, class_table({str(self._relative(n)): r for n, r in reviews.items()}))
        return path

    def _relative(self, name: str) -> Path:
        path = Path(name)
        if not path.is_file():
            return Path("stdin")
        return (path.absolute().parent.resolve() / path.name).relative_to(self._root)

    def _check(self, path: Path) -> None:
        if path.exists() and any(path.samefile(essay) for essay in self._files):
            raise input_error(path, None, "this is one of the essays, and is never written over")
