"""Brings a corpus into the workspace, checked against its pinned checksum."""

from pathlib import Path

import orjson
import pandas as pd
import pooch

from finsent.corpora.catalogue import Corpus, File, corpus
from finsent.errors import FinSentError
from finsent.settings import settings
from finsent.store import importing

_RETRIES = 2  # After one second, and two more.

pooch.get_logger().setLevel("ERROR")


def obtain(file: File, *, progress_bar: bool = False) -> Path:
    if folder := settings().corpora:
        path = folder.expanduser() / file.name
        if not path.is_file():
            raise FinSentError(
                f"{file.name} is not in {folder}. Put it there, or unset FINSENT_CORPORA."
            )
        if pooch.file_hash(str(path)) != file.sha256:
            raise FinSentError(f"{path} has the wrong checksum. Get it again from {file.address}")
        return path
    try:
        downloader = pooch.HTTPDownloader(progressbar=progress_bar, timeout=30)
        downloads = pooch.create(
            settings().folder("downloads"),
            base_url="",
            registry={file.name: file.sha256},
            urls={file.name: file.address},
            retry_if_failed=_RETRIES,
        )
        return Path(downloads.fetch(file.name, downloader=downloader))
    except OSError:
        cause = "could not be downloaded"
    except ValueError:
        cause = "was downloaded with the wrong checksum, and discarded"
    raise FinSentError(
        f"{file.name} {cause}. Try again, or save {file.address} in a folder and set "
        "FINSENT_CORPORA to that folder."
    )


def read(source: Corpus, *, progress_bar: bool = False) -> pd.DataFrame:
    return source.read([obtain(file, progress_bar=progress_bar) for file in source.files])


def add(name: str, *, progress_bar: bool = False) -> importing.Added:
    source = corpus(name)
    rows = read(source, progress_bar=progress_bar)
    columns = ["text", "label", "company"] if source.by_company else ["text", "label"]
    others = rows.drop(columns=columns).astype(str)
    extras = [orjson.dumps(row).decode() for row in others.to_dict("records")] or None
    frame = rows[columns].assign(extras=extras)
    return importing.add(name, [frame], labels=source.labels, source=name, corpus=True)
