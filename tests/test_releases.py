"""What 0.1.0 and 0.2.0 stored opens whole. Those releases wrote the files under released/."""

import gzip
import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
import sqlalchemy as sa

import finsent
from finsent.files.reader import Reader
from finsent.models import versions, weights
from finsent.settings import settings
from finsent.store import annotators, backup, database, datasets, events, items, transfer

REVISIONS = {"0.1.0": "0001", "0.2.0": "0002"}
# The only labels that today's rule derives otherwise, as (then, now).
CHANGED = {
    "two spellings differ": ("", "negative"),
    "settled then outvoted": ("", "neutral"),
    "imported over a vote": ("", "neutral"),
    "voted over an import": ("", "neutral"),
}


@pytest.fixture(params=REVISIONS)
def release(request):
    return Path(__file__).with_name("released") / request.param


def unpacked(path):
    return gzip.decompress(path.with_name(f"{path.name}.gz").read_bytes())


@pytest.fixture
def expected(release):
    return json.loads(unpacked(release / "expected.json"))


def place_database(release):
    if path := database.sqlite_path():
        path.write_bytes(unpacked(release / "finsent.db"))
        return "sqlite"
    server = sa.create_engine(database.url(), poolclass=sa.NullPool)
    with server.begin() as connection:
        connection.connection.execute(unpacked(release / "postgresql.sql").decode())
    return "postgresql"


def exported(dataset):
    return pd.concat(transfer.export_frames(dataset, history=True)).fillna("").to_dict("records")


def history(row):
    """Apart from what migrating is meant to change: one spelling, and a file's own kind."""
    return [
        event
        | {"annotator": event["annotator"].lower()}
        | ({"kind": "import"} if event["annotator"] == "import" and "batch" not in event else {})
        for event in json.loads(row.pop("history") or "[]")
    ]


def assert_whole(stored):
    assert list(datasets.stored()) == list(stored)
    for name, dataset in datasets.stored().items():
        then = stored[name]
        assert {key: getattr(dataset, key) for key in then["settings"]} == then["settings"]
        for old, new in zip(then["rows"], exported(dataset), strict=True):
            assert history(new) == history(old)
            if name == "desk" and old["text"] in CHANGED:
                assert (old.pop("label"), new.pop("label")) == CHANGED[old["text"]]
            assert new == old
    desk = items.find(datasets.get("desk")).set_index("text")
    assert desk["flag"].dropna().to_dict() == {"flagged": "Which firm?"}
    assert desk["votes"][["two spellings agree", "imported again", "tie"]].tolist() == [1, 0, 2]
    assert desk["votes"]["voted by someone called import"] == 1
    assert {"Alice", "alice"} & set(annotators.every()) == {"Alice"}


def test_a_workspace_opens_whole(release, expected, any_database):
    assert_whole(expected[place_database(release)])


def test_work_goes_on_in_a_migrated_workspace(release, any_database, tmp_path):
    place_database(release)
    desk = datasets.get("desk")
    rows = pd.concat(transfer.export_frames(desk))
    ids = items.find(desk).set_index("text")["id"]
    events.label([ids["tie"]], "negative", "ALICE")
    [vote] = events.of_items(desk, *[int(ids["one vote"])] * 2)[ids["one vote"]]
    events.revert("Bob", uuids=[vote.uuid])

    rows.loc[len(rows)] = {"text": "A row that is new", "label": "positive"}
    rows[["text", "date", "ticker"]].to_csv(tmp_path / "again.csv", index=False)
    added = transfer.import_file(Reader.open(tmp_path / "again.csv"), "desk").added
    assert (added.added, added.repeated) == (1, len(ids))
    labels = items.find(datasets.get("desk")).set_index("text")["label"]
    assert labels[["tie", "one vote"]].tolist() == ["negative", "neutral"]


def test_a_backup_restores_whole_and_its_versions_predict_as_before(release, expected):
    backup.restore(release / "backup.zip")
    assert_whole(expected["sqlite"])
    assert versions.active() == expected["active"] | {"lstm": versions.bundled_version("lstm")}
    for model in ("cnn", "transformer"):
        assert "pairs.codes" in weights.read(versions.load(model).folder)

    then = pd.DataFrame(expected["predictions"])
    own = [card.version for card in versions.cards() if not versions.is_bundled(card.version)]
    now = finsent.predict(then["text"], own)
    pd.testing.assert_frame_equal(now, then, check_like=True, atol=0.002)


def test_a_backup_after_upgrading_is_one_that_the_earlier_release_can_open(release, tmp_path):
    place_database(release)
    backup.backup(tmp_path / "copy.zip")
    with zipfile.ZipFile(tmp_path / "copy.zip") as archive:
        copy = archive.extract("finsent.db", tmp_path / "unpacked")
    for path in (copy, settings().folder() / "finsent.db"):
        with closing(sqlite3.connect(path)) as connection:
            revisions = connection.execute("SELECT * FROM alembic_version").fetchall()
        assert revisions == [(REVISIONS[release.name],)]
