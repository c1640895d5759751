"""The two kinds of sign-in. Each sees a request first, and answers it unless it may go on."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from finsent.server import access

SIGN_OUT = "/auth/logout"
ANNOTATOR_COOKIE = "finsent_annotator"

_TOKEN_COOKIE, _RETURN_COOKIE = "finsent_access", "finsent_return"
# Time enough to find a password at the provider.
_RETURN_SECONDS = 900
_MOST_FORM_BYTES = 4096
_PAGE = """<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<title>FinSent</title><link rel="icon" href="data:,">
<body style="font:16px system-ui;color-scheme:light dark;max-width:22rem;margin:20vh auto">
<h1>FinSent</h1>{body}"""
_FORM = """<form method="post">{fields}
<p><button style="padding:.5rem 1rem">Sign in</button> {message}</p></form>"""
_TOKEN_FIELD = """<label>Access token
<input name="token" type="password" autofocus required style="width:100%;padding:.5rem"></label>"""


def _form(fields: str = "", message: str = "") -> Response:
    return HTMLResponse(_PAGE.format(body=_FORM.format(fields=fields, message=message)), 401)


def _own_address(request: Request) -> str:
    """The request's path and query, in a form that no browser takes for another site's."""
    path, query = quote(request.scope["path"].lstrip("/")), request.scope["query_string"]
    return f"/{path}?{query.decode('latin-1')}" if query else f"/{path}"


def _remember(request: Request, response: Response, name: str, value: object, seconds: int) -> None:
    is_secure = request.url.scheme == "https"
    response.set_cookie(name, access.sign(name, value), seconds, httponly=True, secure=is_secure)


def _remembered(connection: HTTPConnection, name: str) -> object | None:
    return access.verified(name, connection.cookies.get(name, ""))


class SharedToken:
    def admits(self, connection: HTTPConnection) -> bool:
        return _remembered(connection, _TOKEN_COOKIE) is not None

    def detour(self, request: Request) -> Response | None:
        if request.url.path != SIGN_OUT:
            return None
        response = RedirectResponse("/", 303)
        response.delete_cookie(_TOKEN_COOKIE)
        response.delete_cookie(ANNOTATOR_COOKIE)
        return response

    async def challenge(self, request: Request) -> Response:
        length = request.headers.get("content-length")
        if request.method != "POST" or length is None or int(length) > _MOST_FORM_BYTES:
            return _form(_TOKEN_FIELD)
        if not access.is_token(str((await request.form()).get("token", ""))):
            return _form(_TOKEN_FIELD, "That is not the token.")
        response = RedirectResponse(_own_address(request), 303)
        _remember(request, response, _TOKEN_COOKIE, True, access.VALID_SECONDS)
        return response


@dataclass(frozen=True)
class Oidc:
    """Streamlit talks to the provider. This decides who comes in, and where they land."""

    claims: Callable[[HTTPConnection], access.Claims | None]
    login_address: Callable[[], str]

    def admits(self, connection: HTTPConnection) -> bool:
        if connection.scope["path"] in ("/auth/login", "/oauth2callback", SIGN_OUT):
            return True
        claims = self.claims(connection)
        if claims is None or access.objection_to(claims):
            return False
        connection.state.email = claims["email"]
        return True

    def detour(self, request: Request) -> Response | None:
        """Streamlit ends every sign-in at the home page, and the person asked for another."""
        if request.url.path != "/" or not (address := _remembered(request, _RETURN_COOKIE)):
            return None
        response = RedirectResponse(str(address), 303)
        response.delete_cookie(_RETURN_COOKIE)
        return response

    async def challenge(self, request: Request) -> Response:
        if (claims := self.claims(request)) and (objection := access.objection_to(claims)):
            body = f'<p>{escape(objection)}</p><p><a href="{SIGN_OUT}">Sign out</a></p>'
            return HTMLResponse(_PAGE.format(body=body), 403)
        if request.method != "POST":
            return _form()
        response = RedirectResponse(self.login_address(), 303)
        _remember(request, response, _RETURN_COOKIE, _own_address(request), _RETURN_SECONDS)
        return response
