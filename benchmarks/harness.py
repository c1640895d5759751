"""A real server and a real Chromium, for the benchmarks and the tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from playwright.sync_api import Browser, Page, sync_playwright

FINSENT = str(Path(sys.executable).with_name("finsent"))
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_for_port(port: int, process: "subprocess.Popen[Any]") -> None:
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError(f"{process.args!r} did not start")


class Server:
    def __init__(
        self,
        folder: Path,
        command: Sequence[str] = (FINSENT,),
        port: int = 0,
        options: Sequence[str] = (),
    ) -> None:
        self.options = options
        self.folder, self.command, self.port = folder, command, port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"server-{self.port}.log"

    def start(self) -> Self:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, "app", "--port", str(self.port), *self.options],
                cwd=self.folder,
                env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"},
                stdout=log,
                stderr=log,
            )
        wait_for_port(self.port, self.process)
        return self

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)


def settle(page: Page, pause: float = 250) -> None:
    """Wait until the page's script has run."""
    page.wait_for_selector(".fs-heading")
    page.wait_for_timeout(pause)
    page.wait_for_selector("[data-test-script-state=notRunning]")
