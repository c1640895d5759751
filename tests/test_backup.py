"""Backup and restore destroy nothing."""

import shutil
import sqlite3
import stat
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from finsent.errors import FinSentError
from finsent.settings import settings
from finsent.store import backup, database, datasets, events, items


def labels():
    return items.find(datasets.get("news"))["label"].fillna("").tolist()


def label(position, value):
    events.label([items.find(datasets.get("news"))["id"][position]], value, "ann")


@pytest.fixture
def good_zip(make_dataset, numbered, tmp_path):
    make_dataset("news", numbered(300))
    label(0, "positive")
    (settings().folder("models/lr-1") / "card.json").write_text("{}")
    backup.backup(path := tmp_path / "good.zip")
    return path


@pytest.fixture
def new_home(configure, tmp_path):
    def move():
        database.close()
        configure(home=tmp_path / "new")
        return tmp_path / "new"

    return move


def refused(output, message):
    before = output.read_bytes()
    with pytest.raises(FinSentError, match=message):
        backup.backup(output)
    assert output.read_bytes() == before


def test_a_backup_replaces_its_own_earlier_one_and_keeps_its_mode(good_zip, new_home):
    assert stat.S_IMODE(good_zip.stat().st_mode) == 0o600
    good_zip.chmod(0o640)
    label(1, "negative")
    backup.backup(good_zip)
    assert stat.S_IMODE(good_zip.stat().st_mode) == 0o640
    new_home()
    backup.restore(good_zip)
    assert labels()[:3] == ["positive", "negative", ""]


@pytest.mark.parametrize(
    "name", ["finsent.db", "finsent.db-wal", "finsent.db-journal", "models/lr-1/a.zip", "secret"]
)
def test_a_backup_is_never_written_over_the_workspace(good_zip, tmp_path, name):
    (link := tmp_path / "link.zip").symlink_to(settings().folder() / name)
    for output in (settings().folder() / name, link):
        with pytest.raises(FinSentError, match="belongs to the workspace"):
            backup.backup(output)
    assert labels()[0] == "positive"


def test_a_backup_is_never_written_over_another_kind_of_file(good_zip, tmp_path):
    (notes := tmp_path / "notes.csv").write_text("text\nProfit rose\n")
    refused(notes, "not a whole FinSent backup")


def test_a_mistyped_home_neither_replaces_a_backup_nor_comes_into_being(
    good_zip, new_home, make_dataset
):
    home = new_home()
    refused(good_zip, "no workspace")
    assert not home.exists()
    make_dataset("sample", ["Another command has made this workspace"])
    refused(good_zip, "Check FINSENT_HOME")


@pytest.mark.parametrize("offset", [0, -3 * 4096])
def test_a_damaged_database_does_not_replace_a_good_backup(good_zip, offset):
    database.close()
    with (settings().folder() / "finsent.db").open("r+b") as file:
        file.seek(offset, 2 if offset else 0)
        file.write(b"\xff" * 2 * 4096)
    refused(good_zip, "cannot be copied whole")


def test_a_journal_left_by_another_database_is_set_aside(good_zip, new_home, tmp_path):
    for position in range(1, 40):
        label(position, "neutral")
    (tmp_path / "new").mkdir()
    journal = Path(shutil.copy(settings().folder() / "finsent.db-wal", tmp_path / "new"))
    content = journal.read_bytes()
    new_home()
    [kept] = backup.restore(good_zip)
    assert kept.read_bytes() == content
    assert labels()[:40] == ["positive"] + [""] * 39


def test_an_interrupted_restore_can_be_run_again(good_zip, new_home, monkeypatch):
    def interrupt(*paths):
        raise KeyboardInterrupt

    home = new_home()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "move", interrupt)
        backup.restore(good_zip)
    assert (home / "models" / "lr-1" / "card.json").exists()
    backup.restore(good_zip)
    assert labels()[0] == "positive"


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-999])


def garble(path):
    content = path.read_bytes()
    path.write_bytes(content[:2000] + bytes(99) + content[2099:])


def pack_no_database(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("finsent.db", "Not a database")


def pack_a_newer_database(path):
    with closing(sqlite3.connect(settings().folder() / "finsent.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    backup.backup(path)


@pytest.mark.parametrize("spoil", [cut_short, garble, pack_no_database, pack_a_newer_database])
def test_an_unusable_backup_is_refused_and_leaves_no_workspace(good_zip, new_home, spoil):
    spoil(good_zip)
    home = new_home()
    with pytest.raises(FinSentError, match=r"not a whole|A newer FinSent"):
        backup.restore(good_zip)
    assert not [*home.glob("finsent.db*"), *home.glob("models/*")]
