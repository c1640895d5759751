"""Guards every page, socket, file and route: known hosts only, and sign-in beyond loopback."""

from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from finsent.server import access
from finsent.server.answers import failure
from finsent.server.sign_in import Oidc, SharedToken, SignIn
from finsent.settings import settings

# No other page may frame these, and they may load nothing from elsewhere.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
}
_POLICY_VIOLATION = 1008
_DEFAULT_PORTS = (80, 443)
_API_NEEDS_TOKEN = (
    "You are not signed in. Reload the page, or from a program send the access token as "
    "`Authorization: Bearer TOKEN`."
)


def _is_own_origin(connection: HTTPConnection, origin: str, sign_in: SignIn | None) -> bool:
    host, page = connection.headers.get("host", "").lower(), urlsplit(origin.lower())
    if page.netloc == host:
        return True
    # A proxy with nginx's `Host $host` drops the port. Other signs must then rule out a page
    # from another port of the same machine, to which the browser lends its cookies too.
    _, own_port = connection.scope.get("server") or ("", None)
    is_port_dropped = page.netloc == f"{host}:{page.port}" and own_port not in _DEFAULT_PORTS
    is_own_to_browser = connection.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    signed_in_at = sign_in.origin(connection) if sign_in else None
    return is_port_dropped and is_own_to_browser and signed_in_at in (None, origin.lower())


def _foreign(connection: HTTPConnection, sign_in: SignIn | None) -> Response | None:
    host, origin = connection.headers.get("host", "").lower(), connection.headers.get("origin")
    address = (connection.scope.get("server") or ("",))[0]
    try:
        name = urlsplit(f"//{host}").hostname or ""
        same_origin = origin is None or _is_own_origin(connection, origin, sign_in)
    except ValueError:
        return failure(400, "The Host or Origin header is malformed.")
    allowed = access.listed(settings().allowed_hosts)
    if not (access.is_loopback(name) or name == address or name in allowed):
        return failure(400, "This host name is not allowed. Add it to FINSENT_ALLOWED_HOSTS.")
    if not same_origin:
        return failure(403, "Requests from other sites are refused.")
    if not (sign_in or (access.is_loopback(name) and access.is_loopback(address))):
        return failure(403, access.NEEDS_SIGN_IN)
    return None


def _bears_token(connection: HTTPConnection) -> bool:
    return access.is_token(connection.headers.get("authorization", "").removeprefix("Bearer "))


class Guard:
    def __init__(self, app: ASGIApp, base: str, oidc: Callable[[], Oidc | None]) -> None:
        self.app, self.base, self.oidc = app, base, oidc

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        connection = HTTPConnection(scope)
        sign_in = self.oidc() or (SharedToken(self.base) if settings().access_token else None)
        answer = _foreign(connection, sign_in)
        if answer is None and (origin := connection.headers.get("origin")):
            # With its port again, since Streamlit compares the two as well.
            MutableHeaders(scope=scope)["host"] = urlsplit(origin).netloc
        is_admitted = sign_in is None or sign_in.admits(connection) or _bears_token(connection)
        if scope["type"] == "websocket":
            if answer or not is_admitted:
                return await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
            return await self.app(scope, receive, send)

        if sign_in and answer is None:
            request = Request(scope, receive)
            if is_admitted:
                answer = sign_in.detour(request)
            elif scope["path"].startswith(f"{self.base}/{access.API}/"):
                answer = failure(401, _API_NEEDS_TOKEN)
            else:
                answer = await sign_in.challenge(request)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (answer or self.app)(scope, receive, send_with_headers)
