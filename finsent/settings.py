"""Every setting and limit, declared once. Settings come from `FINSENT_*` environment variables."""

import os
from functools import cache
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

MEGABYTE = 2**20
MAX_FILE_BYTES = 500 * MEGABYTE
MAX_UNPACKED_BYTES = 1024 * MEGABYTE
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_PAGE_ROWS = 250_000
MAX_TEXT_LENGTH = 200_000
MAX_JSON_DEPTH = 32
MAX_API_TEXTS = 1_000
MAX_API_BYTES = 2 * MEGABYTE
MAX_API_WAIT_SECONDS = 30
MAX_NAME_LENGTH = 100

# ONNX Runtime reports its use to Microsoft unless it finds this when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# The workspace's folder that holds, by each dataset's id, the models trained for it.
DATASET_MODELS = "dataset-models"

PACKAGE = Path(__file__).parent
BUNDLED = PACKAGE / "bundled"
# A wheel holds app.py, pages/ and db/ inside the package; a checkout holds them beside it.
ROOT = PACKAGE if (PACKAGE / "app.py").exists() else PACKAGE.parent


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FINSENT_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("finsent", appauthor=False))
    corpora: Path | None = None
    database_url: str | None = None
    access_token: str | None = None
    allowed_hosts: str = ""
    allowed_users: str = ""

    @property
    def workspace(self) -> Path:
        """Where the workspace is, or would be."""
        return self.home.expanduser().absolute()

    def folder(self, name: str = "") -> Path:
        """A folder of the workspace, created if need be."""
        if not (place := self.workspace / name).is_dir():
            self.workspace.mkdir(mode=0o700, parents=True, exist_ok=True)
            place.mkdir(parents=True, exist_ok=True)
        return place

    def environment(self) -> dict[str, str]:
        """For a child process, which must find the same workspace from another folder."""
        return os.environ | {"FINSENT_HOME": str(self.folder()), "TF_CPP_MIN_LOG_LEVEL": "3"}


@cache
def settings() -> Settings:
    return Settings()
