"""Builds the app: navigation, API routes and the guard around both."""

import streamlit as st
from starlette.middleware import Middleware

from finsent.server.access import Guard
from finsent.server.routes import ROUTES
from finsent.server.warm_up import warm_up
from finsent.ui import frame, identity

PAGES = {
    "compare": "compare_arrows",
    "label": "keyboard",
    "words": "match_word",
    "evaluate": "grid_on",
    "data": "database",
    "train": "model_training",
}


def main() -> None:
    st.set_page_config("FinSent", ":material/finance_mode:", layout="wide")
    pages = [
        st.Page(
            f"pages/{name}.py",
            title=name.title(),
            icon=f":material/{icon}:",
            default=name == "compare",
        )
        for name, icon in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    identity.require_sign_in()
    frame.style()
    with frame.plain_errors():
        page.run()


app = st.App(
    main,
    routes=ROUTES,
    middleware=[Middleware(Guard, oidc=identity.uses_oidc)],
    lifespan=warm_up,
    on_script_error=frame.unexpected,
)
