"""Starts the server for `finsent app`."""

from streamlit.web import cli

from finsent.server import access
from finsent.settings import ROOT
from finsent.ui import oidc


def launch(host: str, port: int) -> None:
    access.check_start(host, uses_oidc=oidc.configured() is not None)
    # Without an address to print, Streamlit asks a service on the internet for this machine's.
    shown_host = "localhost" if host in ("0.0.0.0", "::") else host
    options = {"server.address": host, "server.port": port, "browser.serverAddress": shown_host}
    flags = [f"--{name}={value}" for name, value in options.items()]
    cli.main(["run", str(ROOT / "app.py"), *flags])
