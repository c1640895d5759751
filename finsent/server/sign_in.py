"""The two kinds of sign-in. Each sees a request first, and answers it unless it may go on."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from urllib.parse import quote, urljoin

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from finsent.server import access

SIGN_OUT = "auth/logout"
ANNOTATOR_COOKIE = "finsent_annotator"

_OIDC_STEPS = ("auth/login", "oauth2callback", SIGN_OUT)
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
    """Relative, so that it holds behind any proxy, and no browser takes it for another site's."""
    page = quote(request.scope["path"].rpartition("/")[2])
    query = request.scope["query_string"].decode("latin-1")
    return f"./{page}?{query}" if query else f"./{page}"


def _redirect(
    request: Request, address: str, *, base: str, cookie: str, value: object, seconds: int
) -> Response:
    response, is_secure = RedirectResponse(address, 303), request.url.scheme == "https"
    signed = access.sign(cookie, value)
    response.set_cookie(cookie, signed, seconds, path=f"{base}/", httponly=True, secure=is_secure)
    return response


def _remembered(connection: HTTPConnection, name: str) -> object | None:
    return access.verified(name, connection.cookies.get(name, ""))


@dataclass(frozen=True)
class SharedToken:
    base: str

    def origin(self, connection: HTTPConnection) -> object | None:
        """Where the browser was when it signed in."""
        return _remembered(connection, _TOKEN_COOKIE)

    def admits(self, connection: HTTPConnection) -> bool:
        return _remembered(connection, _TOKEN_COOKIE) is not None

    def detour(self, request: Request) -> Response | None:
        if request.url.path != f"{self.base}/{SIGN_OUT}":
            return None
        response = RedirectResponse("../", 303)
        response.delete_cookie(_TOKEN_COOKIE, path=f"{self.base}/")
        response.delete_cookie(ANNOTATOR_COOKIE)
        return response

    async def challenge(self, request: Request) -> Response:
        length = request.headers.get("content-length")
        if request.method != "POST" or length is None or int(length) > _MOST_FORM_BYTES:
            return _form(_TOKEN_FIELD)
        if not access.is_token(str((await request.form()).get("token", ""))):
            return _form(_TOKEN_FIELD, "That is not the token.")
        return _redirect(
            request,
            _own_address(request),
            base=self.base,
            cookie=_TOKEN_COOKIE,
            value=request.headers.get("origin", "").lower(),
            seconds=access.VALID_SECONDS,
        )


@dataclass(frozen=True)
class Oidc:
    """Streamlit talks to the provider. This decides who comes in, and where they land."""

    base: str
    callback: str
    claims: Callable[[HTTPConnection], access.Claims | None]
    login_address: Callable[[], str]

    def origin(self, connection: HTTPConnection) -> object | None:
        return urljoin(self.callback.lower(), "/").rstrip("/")

    def admits(self, connection: HTTPConnection) -> bool:
        if connection.scope["path"] in (f"{self.base}/{path}" for path in _OIDC_STEPS):
            return True
        claims = self.claims(connection)
        if claims is None or access.objection_to(claims):
            return False
        connection.state.email = claims["email"]
        return True

    def detour(self, request: Request) -> Response | None:
        """Streamlit ends every sign-in at the home page, and the person asked for another."""
        home = f"{self.base}/"
        if request.url.path != home or not (address := _remembered(request, _RETURN_COOKIE)):
            return None
        response = RedirectResponse(str(address), 303)
        response.delete_cookie(_RETURN_COOKIE, path=home)
        return response

    async def challenge(self, request: Request) -> Response:
        if (claims := self.claims(request)) and (objection := access.objection_to(claims)):
            link = f'<a href="{self.base}/{SIGN_OUT}">Sign out</a>'
            body = f"<p>{escape(objection)}</p><p>{link}</p>"
            return HTMLResponse(_PAGE.format(body=body), 403)
        if request.method != "POST":
            return _form()
        return _redirect(
            request,
            self.login_address(),
            base=self.base,
            cookie=_RETURN_COOKIE,
            value=_own_address(request),
            seconds=_RETURN_SECONDS,
        )


SignIn = SharedToken | Oidc
