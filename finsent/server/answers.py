"""How the routes answer."""

import orjson
from starlette.responses import Response

# Streamlit's socket keeps Nagle's algorithm, which stalls a kept-alive answer by 40 ms.
_CLOSING = {"Connection": "close"}


def success(content: object) -> Response:
    return Response(orjson.dumps(content), headers=_CLOSING, media_type="application/json")


def failure(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    return Response(orjson.dumps({"error": message}), status, headers, "application/json")
