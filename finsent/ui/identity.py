"""Who is at the keyboard: the signed-in person, or a name given once."""

from functools import cache
from urllib.parse import unquote

import streamlit as st

from finsent.settings import MAX_NAME_LENGTH

COOKIE = "finsent_annotator"
ANONYMOUS = "anonymous"


@cache
def uses_oidc() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def require_sign_in() -> None:
    if uses_oidc() and not st.user.is_logged_in:
        st.title("FinSent")
        st.button("Sign in", type="primary", on_click=st.login)
        st.stop()


def name() -> str | None:
    if uses_oidc():
        return str(st.user.get("email") or st.user.get("name") or st.user["sub"])[:MAX_NAME_LENGTH]
    if given := st.query_params.get("annotator", "").strip():
        st.session_state["annotator"] = given
    remembered = st.context.cookies.get(COOKIE)
    remembered = unquote(remembered) if isinstance(remembered, str) else None
    return st.session_state.get("annotator") or remembered


def author() -> str:
    return name() or ANONYMOUS


def name_box() -> str | None:
    """Shows the name, and lets it be changed where no sign-in fixes it."""

    def remember() -> None:
        if given := st.session_state["name_box"].strip():
            st.session_state["annotator"] = st.query_params["annotator"] = given

    st.session_state["name_box"] = name() or ""
    st.text_input(
        "Your name",
        key="name_box",
        max_chars=MAX_NAME_LENGTH,
        disabled=uses_oidc(),
        on_change=remember,
    )
    return name()
