"""Where the app is on its server."""

import streamlit as st


def base_path() -> str:
    """Empty, or such as `/finsent`."""
    name = st.get_option("server.baseUrlPath").strip("/")
    return f"/{name}" if name else ""


def host() -> str:
    return st.get_option("server.address") or "0.0.0.0"


def announce() -> None:
    name = "localhost" if host() in ("0.0.0.0", "::") else host()
    spelt = f"[{name}]" if ":" in name else name
    print(f"FinSent is at http://{spelt}:{st.get_option('server.port')}{base_path()}/", flush=True)
