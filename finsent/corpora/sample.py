"""The bundled sample, which gives every page something to show in a new workspace."""

import pandas as pd

from finsent.settings import BUNDLED
from finsent.store import datasets, importing
from finsent.store.datasets import SAMPLE

FILE = BUNDLED / "sample.csv"


def ensure() -> None:
    """Pages and commands that use datasets call this first."""
    if SAMPLE not in datasets.stored():
        rows = pd.read_csv(FILE, dtype=str, keep_default_na=False, na_values=[""])
        importing.add(SAMPLE, [rows], source=None)
