"""Turns a function of a JSON body into a route, with its limits and its errors."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from finsent.errors import FinSentError
from finsent.server.answers import failure
from finsent.server.lanes import BusyError, Lane
from finsent.settings import MAX_API_BYTES, MAX_API_WAIT_SECONDS, MEGABYTE

Body = TypeVar("Body", bound=BaseModel)
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
_RETRY = {"Retry-After": "5"}


class ExpiredError(FinSentError):
    pass


class _TooLargeError(FinSentError):
    def __init__(self) -> None:
        super().__init__(f"The request is over {MAX_API_BYTES // MEGABYTE} MB. Split it.")


_STATUS: dict[type[FinSentError], int] = {ExpiredError: 401, _TooLargeError: 413}


async def _content(request: Request) -> bytearray:
    content = bytearray()
    async with asyncio.timeout(MAX_API_WAIT_SECONDS):
        async for part in request.stream():
            content += part
            if len(content) > MAX_API_BYTES:
                raise _TooLargeError
    return content


def _route(path: str, respond: Callable[[Request], Awaitable[Response]]) -> Route:
    async def endpoint(request: Request) -> Response:
        if request.method != "POST":
            return failure(405, f"Use POST for {path}.")
        try:
            return await respond(request)
        except ValidationError as error:
            first = error.errors()[0]
            return failure(422, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}.")
        except BusyError as error:
            return failure(503, str(error), _RETRY)
        except FinSentError as error:
            return failure(_STATUS.get(type(error), 422), str(error))
        except (TimeoutError, ClientDisconnect):
            return failure(408, "The request did not arrive in time. Send it again.")
        except Exception:
            logging.getLogger(__name__).exception("%s failed", path)
            return failure(500, "The server failed. Its log has the cause.")

    return Route(path, endpoint, methods=METHODS)


def quick(path: str, body: type[Body], answer: Callable[[Body, Request], Response]) -> Route:
    """For work that never waits for a turn."""

    async def respond(request: Request) -> Response:
        asked = body.model_validate_json(await _content(request))
        return await run_in_threadpool(answer, asked, request)

    return _route(path, respond)


def slow(
    path: str, body: type[Body], answer: Callable[[Body], Response], lane_for: Callable[[int], Lane]
) -> Route:
    """For work that waits in the lane for its size in bytes, and is refused when that is full."""

    async def respond(request: Request) -> Response:
        size = int(request.headers.get("content-length", MAX_API_BYTES))
        if size > MAX_API_BYTES:
            raise _TooLargeError
        lane = lane_for(size)
        with lane.room(size):
            asked = body.model_validate_json(await _content(request))
            async with lane.turn():
                if await request.is_disconnected():
                    raise ClientDisconnect
                return await run_in_threadpool(answer, asked)

    return _route(path, respond)
