"""Scores a folder of Parquet files, in one process or on a Dask cluster. It resumes by file."""

import hashlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from finsent.errors import FinSentError
from finsent.files import writer
from finsent.files.choices import Choices
from finsent.files.outputs import replacing
from finsent.files.reader import Reader
from finsent.inference.dataset_models import dataset_named
from finsent.inference.prediction import Predictor, scored_frames
from finsent.progress import Progress
from finsent.tasks.labels import Labels

# Readers of Parquet folders skip names that begin with an underscore.
_RECORD, _DIGESTS = "_finsent.json", "_finsent"
_CONNECT_SECONDS = 10

Notices = list[str]


class Request(BaseModel):
    """What is asked for each file."""

    models: list[str] | None = None
    text_column: str | None = None
    score: bool = False
    companies: bool = False
    split: Literal["sentences", "lines"] | None = None
    for_dataset: str | None = None

    def predictor(self) -> Predictor:
        dataset = dataset_named(self.for_dataset)
        return Predictor(self.models, score=self.score, companies=self.companies, dataset=dataset)


class Run(Request):
    """Everything that decides the results, besides the inputs' content."""

    folder: Path
    versions: dict[str, str]
    # A dataset's labels name columns, and can be renamed.
    own_labels: list[Labels] = []

    @classmethod
    def of(cls, request: Request, folder: Path, predictor: Predictor) -> Self:
        models = {**predictor.models, "score": predictor.lead, "companies": predictor.finder}
        return cls(
            **request.model_dump(include=set(Request.model_fields)),
            folder=folder,
            versions={name: model.card.version for name, model in models.items() if model},
            own_labels=[each.labels for each in predictor.models.values() if each.card.specialised],
        )


def _score_file(relative: Path, run: Run, output: Path) -> Notices | None:
    """None if the output there was made from the same bytes. A file's date says nothing of that."""
    source, target = run.folder / relative, output / relative
    digest_file = output / _DIGESTS / f"{relative}.sha256"
    with source.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest().encode()
    if target.exists() and digest_file.exists() and digest_file.read_bytes() == digest:
        return None
    predictor = run.predictor()
    if Run.of(run, run.folder, predictor) != run:
        raise FinSentError("A worker has other active versions. Give all one FINSENT_HOME.")
    for stale in (digest_file, target):
        stale.parent.mkdir(parents=True, exist_ok=True)
        stale.unlink(missing_ok=True)
    reader = Reader.open(source, Choices(text=run.text_column, split=run.split))
    with replacing(target) as sink:
        writer.write(scored_frames(reader, predictor), ".parquet", sink)
    digest_file.write_bytes(digest)
    return [f"{source.name}: {notice}" for notice in reader.notices()]


def _on_cluster(
    address: str, files: list[Path], run: Run, output: Path
) -> Iterator[Notices | None]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise FinSentError('Clusters need Dask. Run `pip install ".[cluster]"`.') from None
    try:
        if address == "local":
            client = Client(threads_per_worker=1, dashboard_address=None, host="127.0.0.1")
        else:
            client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError):
        raise FinSentError(f"No Dask scheduler answers at {address}. Check the address.") from None
    with client:
        futures = client.map(partial(_score_file, run=run, output=output), files, pure=False)
        yield from (future.result() for future in as_completed(futures))


def _parquet_files(folder: Path) -> list[Path]:
    return sorted(path.relative_to(folder) for path in folder.rglob("*.parquet") if path.is_file())


def _claim(output: Path, run: Run) -> None:
    record, described = output / _RECORD, run.model_dump_json().encode()
    is_ours = record.exists() and record.read_bytes() == described
    if not is_ours and _parquet_files(output):
        raise FinSentError(f"{output} holds the results of another run. Choose a new folder.")
    if not is_ours:
        output.mkdir(parents=True, exist_ok=True)
        record.write_bytes(described)


def score_folder(
    folder: Path, output: Path, request: Request, cluster: str | None, progress: Progress
) -> Notices:
    """Write a scored copy of each file under `output`. Returns notices about left-out rows."""
    folder, output = folder.resolve(), output.resolve()
    if output.is_relative_to(folder) or folder.is_relative_to(output):
        raise FinSentError("The input and output folders overlap. Choose a separate --output.")
    if not (files := _parquet_files(folder)):
        raise FinSentError(f"{folder} holds no .parquet file. Check the path.")
    run = Run.of(request, folder, request.predictor())
    _claim(output, run)
    if cluster:
        outcomes = _on_cluster(cluster, files, run, output)
    else:
        outcomes = (_score_file(file, run, output) for file in files)
    notices, scored = [], 0
    for done, outcome in enumerate(outcomes, 1):
        progress.step("Scoring files", done / len(files))
        if outcome is not None:
            scored += 1
            notices += outcome
    if orphans := sorted(set(_parquet_files(output)) - set(files)):
        notices.append(f"{len(orphans):,} results, such as {orphans[0]}, no longer have an input.")
    return [f"Scored {scored:,} files; {len(files) - scored:,} were done already.", *notices]
