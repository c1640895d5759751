"""Starts the server for `finsent app`."""

from streamlit.web import cli

from finsent.settings import ROOT

_EVERY_ADDRESS = ("0.0.0.0", "::")


def launch(host: str, port: int, base_path: str | None) -> None:
    flags = [f"--server.address={host}", f"--server.port={port}"]
    if host not in _EVERY_ADDRESS:
        flags.append(f"--browser.serverAddress={host}")
    if base_path:
        flags.append(f"--server.baseUrlPath={base_path.strip('/')}")
    cli.main(["run", str(ROOT / "app.py"), *flags])
