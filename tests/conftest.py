"""Every test gets a workspace of its own. Models and databases are real throughout."""

import os
import subprocess
import sys
import uuid
from pathlib import Path

import pandas as pd
import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from finsent.settings import settings
from finsent.store import database, datasets, importing

CORPORA = os.environ.get("FINSENT_CORPORA")
POSTGRES = os.environ.get("TEST_POSTGRES_URL")

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=30,
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


def pytest_configure(config):
    """Side by side, libraries' idle threads would spin on the other process's core."""
    if config.getoption("numprocesses", None):
        for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "TF_NUM_INTRAOP_THREADS"):
            os.environ.setdefault(name, "1")


@pytest.fixture(autouse=True)
def configure(tmp_path, monkeypatch):
    def apply(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"FINSENT_{name.upper()}", str(value))
        settings.cache_clear()

    for name in [name for name in os.environ if name.startswith("FINSENT_")]:
        monkeypatch.delenv(name)
    apply(home=tmp_path / "home")
    yield apply
    if (tmp_path / "home" / "logs").exists() and settings().home == tmp_path / "home":
        from finsent.jobs import control

        for job in control.unfinished():
            control.cancel(job.id)
    database.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def any_database(request, configure):
    if request.param == "postgresql":
        if not POSTGRES:
            pytest.skip("TEST_POSTGRES_URL names no PostgreSQL server")
        url, name = sa.make_url(POSTGRES), f"test_{uuid.uuid4().hex}"
        server = sa.create_engine(url.set(drivername="postgresql+psycopg"))
        with server.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
        server.dispose()
        configure(database_url=url.set(database=name).render_as_string(hide_password=False))


@pytest.fixture
def sample():
    from finsent.corpora import sample

    sample.ensure()
    return datasets.get(datasets.SAMPLE)


@pytest.fixture
def corpora(configure):
    """Adds the named corpora to the workspace."""
    if not CORPORA:
        pytest.skip("FINSENT_CORPORA names no folder of corpus files")
    configure(corpora=Path(CORPORA).resolve())

    def add(*names):
        from finsent.corpora import fetch

        for name in names:
            fetch.add(name)

    return add


@pytest.fixture
def make_dataset():
    def make(name, texts, labels=None, label_set=None, company=None, **options):
        rows = pd.DataFrame({"text": texts, "label": labels, "company": company})
        importing.add(name, [rows], labels=label_set, **options)
        return datasets.get(name)

    return make


@pytest.fixture
def numbered():
    """Distinct texts with distinct split keys."""

    def texts(count):
        letters = str.maketrans("0123456789", "bdfgklmnpr")
        return [f"Firm {str(n).translate(letters)} files report {n}" for n in range(count)]

    return texts


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, stdin="", ok=True):
        command = [Path(sys.executable).with_name("finsent"), *map(str, arguments)]
        done = subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, check=False
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode == 0) == ok, done.stderr
        return done

    return run


@pytest.fixture
def serve(tmp_path):
    from benchmarks.harness import Server

    started = []

    def start(**options):
        started.append(Server(folder=tmp_path, **options).start())
        return started[-1]

    yield start
    for server in started:
        server.kill()
