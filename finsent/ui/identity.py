"""Who is at the keyboard: the signed-in person, or a name given once."""

from urllib.parse import unquote

import streamlit as st

from finsent.server.sign_in import ANNOTATOR_COOKIE, SIGN_OUT
from finsent.settings import MAX_NAME_LENGTH, settings
from finsent.ui import oidc

COOKIE = ANNOTATOR_COOKIE
ANONYMOUS = "anonymous"
# In the header, beside Streamlit's menu.
_SIGN_OUT_LINK = f"""<style>
div:has(> .st-key-sign_out) {{ position: fixed; top: 1.1rem; right: 3.75rem; width: auto;
  z-index: 999991; }}
.st-key-sign_out a {{ color: inherit; font-size: 0.875rem; white-space: nowrap; }}
[data-testid=stToolbar] [data-testid=stMainMenu] {{ margin-left: 5rem; }}
</style><a href="{SIGN_OUT}">Sign out</a>"""


def uses_oidc() -> bool:
    return oidc.configured() is not None


def require_sign_in() -> None:
    """The guard also admits programs with the token, and pages need a person."""
    if uses_oidc() and not st.user.is_logged_in:
        st.title("FinSent")
        st.button("Sign in", type="primary", on_click=st.login)
        st.stop()


def sign_out_link() -> None:
    if uses_oidc() or settings().access_token:
        st.container(key="sign_out").html(_SIGN_OUT_LINK)


def _storable(given: str) -> str:
    printable = "".join(filter(str.isprintable, " ".join(given.split())))
    return printable[:MAX_NAME_LENGTH].strip()


def name() -> str | None:
    if uses_oidc():
        return str(st.user["email"])[:MAX_NAME_LENGTH]
    if given := _storable(st.query_params.get("annotator", "")):
        st.session_state["annotator"] = given
    cookie = st.context.cookies.get(COOKIE)
    remembered = _storable(unquote(cookie)) if isinstance(cookie, str) else ""
    return st.session_state.get("annotator") or remembered or None


def author() -> str:
    return name() or ANONYMOUS


def name_box() -> str | None:
    """Shows the name, and lets it be changed where no sign-in fixes it."""

    def remember() -> None:
        if given := _storable(st.session_state["name_box"]):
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
