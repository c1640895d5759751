"""Who may come in, and the signed values by which the server knows them again."""

import hmac
import ipaddress
import secrets
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from filelock import FileLock
from itsdangerous import BadData, URLSafeTimedSerializer

from finsent.errors import FinSentError
from finsent.settings import settings

API = "api"
# Pages name routes relative to their own address, which is right under any base path.
LABEL_ROUTES = f"{API}/label/"
DOWNLOAD_ROUTE = f"{API}/download"
NEEDS_SIGN_IN = (
    "Serving beyond this machine needs sign-in. Set FINSENT_ACCESS_TOKEN, or configure OIDC."
)
VALID_SECONDS = 14 * 24 * 3600
_LEAST_TOKEN_LENGTH = 16
_WORKSPACE_ID_LENGTH = 12
# The standard claim, and the one that Microsoft Entra sends in its place.
_VERIFIED_CLAIMS = ("email_verified", "xms_edov")

Claims = Mapping[str, object]


@cache
def _secret_in(path: Path) -> str:
    with FileLock(settings().folder("locks") / "secret"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_hex(32), encoding="ascii")
        return path.read_text(encoding="ascii")


def _secret() -> str:
    return _secret_in(settings().folder() / "secret")


def _signer(purpose: str) -> URLSafeTimedSerializer:
    """Changing the access token signs everyone out."""
    return URLSafeTimedSerializer(_secret() + (settings().access_token or ""), salt=purpose)


def sign(purpose: str, value: object) -> str:
    return _signer(purpose).dumps(value)


def verified(purpose: str, signed: str) -> object | None:
    try:
        value: object = _signer(purpose).loads(signed, max_age=VALID_SECONDS)
    except BadData:
        return None
    return value


def workspace_id() -> str:
    """Tells a browser which workspace its unsent labels belong to."""
    return hmac.new(_secret().encode(), b"id", "sha256").hexdigest()[:_WORKSPACE_ID_LENGTH]


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def is_token(given: str) -> bool:
    token = settings().access_token
    return token is not None and hmac.compare_digest(given.encode(), token.encode())


def listed(setting: str) -> list[str]:
    return setting.lower().replace(",", " ").split()


def objection_to(claims: Claims) -> str | None:
    """Why a person whom the OIDC provider has signed in may not come in, if they may not."""
    email = claims.get("email")
    if not isinstance(email, str) or "@" not in email:
        return "Your sign-in provider gave no e-mail address. Ask the owner to let it send one."
    if not any(str(claims.get(name)).lower() in ("true", "1") for name in _VERIFIED_CLAIMS):
        return f"Your sign-in provider has not verified {email}. Verify it, and sign in again."
    # As bytes, since some other letters become ASCII ones in lower case.
    address = email.encode().lower().decode()
    domain = address.rpartition("@")[2]
    if {address, domain, f"@{domain}"}.isdisjoint(listed(settings().allowed_users)):
        return f"{email} may not use this FinSent. Ask its owner to add you to the allowed users."
    return None


def check_start(host: str, *, uses_oidc: bool) -> None:
    token = settings().access_token
    if token and len(token) < _LEAST_TOKEN_LENGTH:
        raise FinSentError(f"FINSENT_ACCESS_TOKEN needs at least {_LEAST_TOKEN_LENGTH} characters.")
    if uses_oidc and not listed(settings().allowed_users):
        raise FinSentError(
            "OIDC needs to know who may come in. Set FINSENT_ALLOWED_USERS to their e-mail "
            "addresses or domains, as in ann@example.com,example.org."
        )
    is_private = is_loopback(host) and not settings().allowed_hosts
    if not (token or uses_oidc or is_private):
        raise FinSentError(NEEDS_SIGN_IN)
