"""Scores a folder of Parquet files, in one process or on a Dask cluster. It resumes by file."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from finsent.errors import FinSentError
from finsent.files import writer
from finsent.files.reader import Choices, Reader
from finsent.inference.prediction import Predictor, scored_frames
from finsent.progress import Progress

_RECORD = "_finsent.json"


def _versions(predictor: Predictor) -> dict[str, str]:
    models = predictor.models | ({"score": predictor.lead} if predictor.lead else {})
    return {name: model.card.version for name, model in models.items()}


def _score_file(paths: tuple[Path, Path], run: dict[str, Any]) -> list[str]:
    source, target = paths
    predictor = Predictor(run["models"], score=run["score"])
    if _versions(predictor) != run["versions"]:
        raise FinSentError("A worker has other active versions. Give all one FINSENT_HOME.")
    reader = Reader.open(source, Choices(text=run["text_column"]))
    target.parent.mkdir(parents=True, exist_ok=True)
    with writer.replacing(target) as sink:
        writer.write(scored_frames(reader, predictor), ".parquet", sink)
    return [f"{source.name}: {notice}" for notice in reader.notices()]


def _on_cluster(address: str, work: list[tuple[Path, Path]], run: dict[str, Any]) -> Iterator[Any]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise FinSentError('Clusters need Dask. Run `pip install ".[cluster]"`.') from None
    local = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    try:
        client = Client(**local) if address == "local" else Client(address, timeout=10)
    except (OSError, ValueError):
        raise FinSentError(f"No Dask scheduler answers at {address}. Check the address.") from None
    with client:
        futures = client.map(partial(_score_file, run=run), work, pure=False)
        yield from (future.result() for future in as_completed(futures))


def score_folder(
    folder: Path,
    output: Path,
    models: Sequence[str] | None,
    text_column: str | None,
    score: bool,
    cluster: str | None,
    progress: Progress,
) -> list[str]:
    """Write a scored copy of each file under `output`. Returns notices about left-out rows."""
    folder, output = folder.resolve(), output.resolve()
    if output.is_relative_to(folder) or folder.is_relative_to(output):
        raise FinSentError("The input and output folders overlap. Choose a separate --output.")
    if not (sources := sorted(path for path in folder.rglob("*.parquet") if path.is_file())):
        raise FinSentError(f"{folder} holds no .parquet file. Check the path.")
    run = {"folder": str(folder), "models": models, "text_column": text_column, "score": score}
    run["versions"] = _versions(Predictor(models, score=score))  # type: ignore[assignment]
    record = output / _RECORD
    if any(output.rglob("*.parquet")) and not (
        record.exists() and json.loads(record.read_bytes()) == run
    ):
        raise FinSentError(f"{output} holds the results of another run. Choose a new folder.")
    output.mkdir(parents=True, exist_ok=True)
    record.write_text(json.dumps(run), encoding="utf-8")
    pairs = [(source, output / source.relative_to(folder)) for source in sources]
    work = [(s, t) for s, t in pairs if not t.exists() or t.stat().st_mtime < s.stat().st_mtime]
    results = _on_cluster(cluster, work, run) if cluster else (_score_file(p, run) for p in work)
    notices = [f"Scored {len(work):,} files; {len(pairs) - len(work):,} were done already."]
    for done, found in enumerate(results, 1):
        progress.step("Scoring files", done / len(work))
        notices += found
    return notices
