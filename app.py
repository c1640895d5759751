"""Builds the app: navigation, API routes and the guard around both."""

import streamlit as st
from starlette.middleware import Middleware

from finsent.server import access, routes
from finsent.server.guard import Guard
from finsent.server.warm_up import warm_up
from finsent.ui import address, frame, identity, oidc

# Drawn here, since a browser would fetch one of Streamlit's named icons from Google.
_MARK = (
    '<rect width="16" height="16" rx="3" fill="#0072B2"/>'
    '<path d="M3 11l3.5-4 2.5 2.5L13 4.5" fill="none" stroke="#fff" stroke-width="1.8"/>'
)
ICON = f'<svg viewBox="0 0 16 16">{_MARK}</svg>'
# In a blue that can be read in both themes.
LOGO = (
    f'<svg viewBox="0 0 70 16" width="105" height="24">{_MARK}<text x="20" y="12.6" fill="#1F83C3" '
    'font-family="Helvetica,Arial,sans-serif" font-size="13" font-weight="700" textLength="48">'
    "FinSent</text></svg>"
)
PAGES = {
    "compare": "compare_arrows",
    "companies": "monitoring",
    "label": "keyboard",
    "words": "match_word",
    "evaluate": "grid_on",
    "data": "database",
    "train": "model_training",
}


def main() -> None:
    st.set_page_config("FinSent", ICON, layout="wide")
    st.logo(LOGO)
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
    identity.sign_out_link()
    with frame.plain_errors():
        page.run()


access.check_start(address.host(), uses_oidc=identity.uses_oidc())
address.announce()
app = st.App(
    main,
    routes=routes.under(address.base_path()),
    middleware=[Middleware(Guard, base=address.base_path(), oidc=oidc.configured)],
    lifespan=warm_up,
    on_script_error=frame.unexpected,
)
