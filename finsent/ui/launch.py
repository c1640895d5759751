"""Starts the server for `finsent app`."""

from streamlit.web import cli

from finsent.server import access
from finsent.settings import ROOT
from finsent.ui import identity


def launch(host: str, port: int) -> None:
    access.check_start(host, identity.uses_oidc)
    cli.main(["run", str(ROOT / "app.py"), f"--server.address={host}", f"--server.port={port}"])
