"""The files that `dance suggest --comments` writes."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

from dance_plugins.advice.handing_back import class_table, commented, suffix_for
from dance_plugins.advice.results import Review
from dance_plugins.errors import DanceError, input_error
from dance_plugins.storage.folders import common_folder, name_under
from dance_plugins.storage.outputs import Outputs
from dance_plugins.storage.reading import open_text
from dance_plugins.storage.writing import csv_text
from dance_plugins.text.essay import Essay

TABLE = "class.csv"


class CommentWriter:
    """Writes copies of essays with the advice added as comments.

    `out` is a file for a single essay, and a folder otherwise. `given` holds the paths from the
    command line, and `files` holds the essays found at those paths.
    """

    def __init__(self, out: Path, given: Sequence[str], files: Sequence[str], force: bool) -> None:
        self.out, paths = out, [Path(name) for name in files if Path(name).is_file()]
        self._outputs = Outputs(paths, force)
        folders = [Path(name).resolve() for name in given if Path(name).is_dir()]
        self.is_folder = bool(folders) or len(files) > 1 or out.is_dir()
        self._written: set[str] = set()
        self._names = {name: self._absolute(Path(name), set(map(Path, given))) for name in files}
        self._root = common_folder([*folders, *(p.parent for p in self._names.values() if p)])
        if self.is_folder and (
            out.is_file() or (out.suffix in (".docx", ".html") and not out.exists())
        ):
            raise input_error(out, None, "for several essays, --comments takes a folder")
        if self.is_folder and any(out.resolve().is_relative_to(folder) for folder in folders):
            raise input_error(out, None, "choose a folder outside the folder of the essays")

    def refusals(self) -> dict[str, DanceError]:
        """Return an error for each essay whose output file cannot be written.

        Call this before reviewing the essays, so that such errors are reported early.
        """
        refused = {}
        for name in self._names:
            try:
                self._outputs.check(self._path(name, ".docx" if _is_word(name) else ".html"))
            except DanceError as error:
                refused[name] = error
        return refused

    def write(self, name: str, essay: Essay, review: Review) -> Path:
        path = self._path(name, suffix := suffix_for(essay))
        if path.suffix.lower() != suffix and (path.is_file() or not path.exists()):
            raise input_error(path, None, f"this essay's comments go into a {suffix} file")
        if str(path).casefold() in self._written:
            raise input_error(path, None, "two essays have this output name; rename one of them")
        self._written.add(str(path).casefold())
        self._outputs.write({path: commented(essay, review, Path(name).name)})
        return path

    def write_table(self, reviews: Mapping[str, Review]) -> Path:
        """Write the summary table of the class, keeping the rows of essays from earlier runs."""
        path, earlier = self.out / TABLE, []
        if self._outputs.is_unchanged_output(path):
            with open_text(path) as file:
                earlier = list(csv.DictReader(file))
        named = {self._relative(name).as_posix(): review for name, review in reviews.items()}
        self._outputs.write({path: csv_text(class_table(named, earlier))})
        return path

    def _path(self, name: str, suffix: str) -> Path:
        if not self.is_folder:
            return self.out
        path = self.out / self._relative(name)
        # essay.txt and essay.md must not both become essay.html.
        return path if path.suffix.lower() == suffix else path.with_name(path.name + suffix)

    def _relative(self, name: str) -> Path:
        path = self._names.get(name)
        return Path("stdin") if path is None else name_under(self._root, path)

    @staticmethod
    def _absolute(path: Path, given: set[Path]) -> Path | None:
        """Return an essay's absolute path without resolving links below a folder in `given`.

        An essay in a linked subfolder is thus named after the link instead of the link's target.
        """
        if not path.is_file():
            return None
        base = next((p for p in path.parents if p in given), path.parent)
        return base.resolve() / path.relative_to(base)


def _is_word(name: str) -> bool:
    return name.lower().endswith(".docx")
