"""The whole job: annotate files batch by batch into a store, and then write the outputs."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from more_itertools import chunked
from tqdm import tqdm

from dance_plugins.annotation.annotator import PASSAGES_AT_ONCE, passages_of
from dance_plugins.annotation.batches import AnnotatorSettings, open_store
from dance_plugins.annotation.report import report_page
from dance_plugins.annotation.summary import Summary
from dance_plugins.annotation.tables import table_writer
from dance_plugins.errors import DanceError, as_user_error
from dance_plugins.jobs.database import digest
from dance_plugins.jobs.resuming import Task, run_tasks
from dance_plugins.jobs.workers import start_workers
from dance_plugins.relations.passages import Passage
from dance_plugins.settings import VERSION
from dance_plugins.storage.folders import FaultHandler
from dance_plugins.storage.outputs import Content, Outputs, naming
from dance_plugins.storage.writing import csv_text
from dance_plugins.text.files import read_content, read_document

_Batch = tuple[str, list[Passage], int]


def annotate_files(
    settings: AnnotatorSettings,
    files: Sequence[str],
    out: Path,
    *,
    on_fault: FaultHandler,
    on_note: Callable[[str], object],
    report: Path | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    force: bool = False,
) -> Summary | None:
    """Write the relations of `files` to `out`, resuming an unfinished run.

    With `report`, also write that HTML page and a CSV file of the same name. A file that cannot be
    read goes to `on_fault`. If none can be read, nothing is written and the result is None.
    """
    write_table = table_writer(out)
    summaries = [report, report.with_suffix(".csv")] if report else []
    if out.resolve() in map(Path.resolve, summaries):
        raise DanceError(f"the summary would replace {out}; choose another name for one of them")
    outputs = Outputs([*files, *filter(None, [settings.archive])], force)
    outputs.check(out, *summaries)
    batches = _batches(files, on_fault, on_note)
    if (first := next(batches, None)) is None:
        return None
    work = out.with_name(f".{out.name}.unfinished")
    with start_workers(workers, scheduler, settings.needs_torch) as pool:
        model = pool.submit(settings.describe).result()
        with naming(out):
            work.parent.mkdir(parents=True, exist_ok=True)
            work.touch(0o600)  # It holds the user's text.
        with open_store(work) as store:
            total = sum(map(_size, files))
            with tqdm(
                desc="Annotating", total=total, unit="B", unit_scale=True, disable=None
            ) as bar:
                tasks = (_task(settings, model, *batch) for batch in chain([first], batches))
                run_tasks(tasks, pool, store, bar.update)
                bar.update(total - bar.n)
            summary = Summary(store)
            contents: dict[Path, Content] = {out: partial(write_table, store)}
            if report:
                contents[report] = report_page(summary)
                contents[report.with_suffix(".csv")] = csv_text(summary.table())
            outputs.write(contents)
    work.unlink()
    return summary


def _task(
    settings: AnnotatorSettings, model: object, file: str, passages: list[Passage], size: int
) -> Task:
    content = [
        (
            p.offset,
            p.excerpt,
            p.has_context,
            [(u.prose.text, u.follows_in_paragraph) for u in p.units],
        )
        for p in passages
    ]
    batch_digest = digest(json.dumps([VERSION, model, file, content]))
    return Task(partial(settings.annotate, file, passages), batch_digest, size)


def _batches(
    files: Sequence[str], on_fault: FaultHandler, on_note: Callable[[str], object]
) -> Iterator[_Batch]:
    """Yield each batch with its file's name and its share of the file's bytes."""
    for file in files:
        name, notes = os.fsencode(file).decode(errors="backslashreplace"), list[str]()
        try:
            document = read_document(read_content(Path(file)), file)
            size, done, passages = _size(file), 0, []
            for passages in chunked(passages_of(document, notes), PASSAGES_AT_ONCE):
                end = passages[-1].offset + len(passages[-1].excerpt)
                reached = size * end // len(document.text)
                yield name, passages, reached - done
                done = reached
        except Exception as error:
            on_fault(as_user_error(error, file))
            continue
        if not passages:
            notes.append("there is no English prose in it")
            yield name, [], size
        for note in notes:
            on_note(f"{file}: {note}")


def _size(file: str) -> int:
    return Path(file).stat().st_size if os.path.isfile(file) else 0  # noqa: PTH113
