"""Where the app is on its server."""

import streamlit as st


def base_path() -> str:
    """Empty, or such as `/finsent`."""
    name = st.get_option("server.baseUrlPath").strip("/")
    return f"/{name}" if name else ""
