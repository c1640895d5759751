"""Guards every page, deep link, socket and route: known hosts only, and sign-in beyond loopback."""

import hmac
import ipaddress
import secrets
from collections.abc import Callable
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from finsent.errors import FinSentError
from finsent.settings import settings

LABEL_ROUTES = "/api/label/"
NEEDS_SIGN_IN = (
    "Serving beyond this machine needs sign-in. Set FINSENT_ACCESS_TOKEN, or configure OIDC."
)
_COOKIE = "finsent_access"
_VALID_SECONDS = 14 * 24 * 3600
_LEAST_TOKEN_LENGTH = 16
_FORM = """<!doctype html><meta name="viewport" content="width=device-width"><title>FinSent</title>
<body style="font:16px system-ui;color-scheme:light dark;max-width:22rem;margin:20vh auto">
<h1>FinSent</h1><form method="post"><label>Access token
<input name="token" type="password" autofocus required style="width:100%;padding:.5rem"></label>
<p><button style="padding:.5rem 1rem">Sign in</button> {message}</p></form>"""


@cache
def _secret(path: Path) -> str:
    with FileLock(settings().folder("locks") / "secret"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_hex(32), encoding="ascii")
        return path.read_text(encoding="ascii")


def _signer(purpose: str) -> URLSafeTimedSerializer:
    """Changing the access token signs everyone out."""
    key = _secret(settings().folder() / "secret") + (settings().access_token or "")
    return URLSafeTimedSerializer(key, salt=purpose)


def sign(purpose: str, value: object) -> str:
    return _signer(purpose).dumps(value)


def verified(purpose: str, signed: str) -> object | None:
    try:
        value: object = _signer(purpose).loads(signed, max_age=_VALID_SECONDS)
    except BadData:
        return None
    return value


def workspace_id() -> str:
    """Tells a browser which workspace its unsent labels belong to."""
    return hmac.new(_secret(settings().folder() / "secret").encode(), b"id", "sha256").hexdigest()[
        :12
    ]


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def check_start(host: str, oidc: Callable[[], bool]) -> None:
    token = settings().access_token
    if token and len(token) < _LEAST_TOKEN_LENGTH:
        raise FinSentError(f"FINSENT_ACCESS_TOKEN needs at least {_LEAST_TOKEN_LENGTH} characters.")
    if not (token or (is_loopback(host) and not settings().allowed_hosts) or oidc()):
        raise FinSentError(NEEDS_SIGN_IN)


def _is_token(given: str) -> bool:
    token = settings().access_token
    return bool(token) and hmac.compare_digest(given.encode(), (token or "").encode())


def failure(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


def _foreign(connection: HTTPConnection, oidc: bool) -> Response | None:
    host, origin = connection.headers.get("host", "").lower(), connection.headers.get("origin")
    address = (connection.scope.get("server") or ("",))[0]
    try:
        name = urlsplit(f"//{host}").hostname or ""
        same_origin = origin is None or urlsplit(origin.lower()).netloc == host
    except ValueError:
        return failure(400, "The Host or Origin header is malformed.")
    allowed = settings().allowed_hosts.lower().replace(",", " ").split()
    if not (is_loopback(name) or name == address or name in allowed):
        return failure(400, "This host name is not allowed. Add it to FINSENT_ALLOWED_HOSTS.")
    if not same_origin:
        return failure(403, "Requests from other sites are refused.")
    if not (oidc or settings().access_token or (is_loopback(name) and is_loopback(address))):
        return failure(403, NEEDS_SIGN_IN)
    return None


async def _sign_in(request: Request) -> Response:
    if request.method != "POST" or int(request.headers.get("content-length") or 9999) > 4096:
        return HTMLResponse(_FORM.format(message=""), 401)
    if not _is_token(str((await request.form()).get("token", ""))):
        return HTMLResponse(_FORM.format(message="That is not the token."), 401)
    query = f"?{request.url.query}" * bool(request.url.query)
    response = RedirectResponse("/" + request.url.path.lstrip("/\\") + query, 303)
    secure = request.url.scheme == "https"
    response.set_cookie(_COOKIE, sign(_COOKIE, True), _VALID_SECONDS, httponly=True, secure=secure)
    return response


class Guard:
    def __init__(self, app: ASGIApp, oidc: Callable[[], bool]) -> None:
        self.app, self.oidc = app, oidc

    def _admits(self, connection: HTTPConnection, oidc: bool) -> bool:
        path = connection.scope["path"]
        if _is_token(connection.headers.get("authorization", "").removeprefix("Bearer ")):
            return True
        if oidc:  # Pages ask for the identity themselves, and give the label routes a ticket.
            return not path.startswith("/api/") or path.startswith(LABEL_ROUTES)
        if settings().access_token:
            return verified(_COOKIE, connection.cookies.get(_COOKIE, "")) is not None
        return True

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        connection, oidc = HTTPConnection(scope), self.oidc()
        refusal = _foreign(connection, oidc)
        if refusal is None and self._admits(connection, oidc):
            return await self.app(scope, receive, send)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        if refusal is None and scope["path"].startswith("/api/"):
            refusal = failure(401, "Send the access token as `Authorization: Bearer TOKEN`.")
        await (refusal or await _sign_in(Request(scope, receive)))(scope, receive, send)
