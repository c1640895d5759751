"""Throwaway workspaces, and texts to fill them with."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from finsent.settings import settings
from finsent.store import database
from finsent.tasks.sentiment import LABELS


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["FINSENT_HOME"] = str(Path(folder, "home"))
        settings.cache_clear()
        try:
            yield Path(folder)
        finally:
            database.close()


def headlines(source: str, count: int, seed: int = 0) -> pd.DataFrame:
    """Distinct rows of `date`, `ticker` and `text` from Parquet files, with random labels."""
    rows = pd.read_parquet(source).drop_duplicates("text")
    drawn = rows.sample(count, replace=count > len(rows), random_state=seed).reset_index(drop=True)
    repeat = drawn.groupby("text").cumcount()
    drawn["text"] = drawn["text"].where(repeat == 0, drawn["text"] + " take " + repeat.astype(str))
    return drawn.assign(label=np.random.default_rng(seed).choice(LABELS, count))
