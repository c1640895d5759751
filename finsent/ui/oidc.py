"""Gives the guard Streamlit's OIDC sign-in, which Streamlit itself shows only to pages."""

import json
from functools import cache

import streamlit as st
from starlette.requests import HTTPConnection
from streamlit.user_info import generate_login_redirect_url
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME
from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks

from finsent.server.access import Claims
from finsent.server.sign_in import Oidc
from finsent.ui import address


def _claims(connection: HTTPConnection) -> Claims | None:
    cookie = _get_signed_cookie_with_chunks(connection.cookies, USER_COOKIE_NAME)
    return json.loads(cookie) if cookie else None


@cache
def configured() -> Oidc | None:
    if st.secrets.load_if_toml_exists() and "auth" in st.secrets:
        return Oidc(
            address.base_path(),
            callback=st.secrets["auth"].get("redirect_uri", ""),
            claims=_claims,
            login_address=lambda: generate_login_redirect_url("default"),
        )
    return None
