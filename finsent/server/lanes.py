"""Bounds slow work, so that it cannot take the threads and memory that saving a label needs."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from finsent.errors import FinSentError
from finsent.settings import MAX_API_BYTES, MAX_API_WAIT_SECONDS

# Room for four of the largest requests.
_MOST_HELD_BYTES = 4 * MAX_API_BYTES
# Even a tiny request holds a socket and its buffers, so at most 512 wait.
_LEAST_CHARGE_BYTES = _MOST_HELD_BYTES // 512


class BusyError(FinSentError):
    def __init__(self) -> None:
        super().__init__("The server is busy with other requests. Try again in a few seconds.")


class Lane:
    """Does one piece of work at a time. The rest wait in order, while there is room and time."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._held_bytes = 0

    @contextmanager
    def room(self, size: int) -> Iterator[None]:
        charge = max(size, _LEAST_CHARGE_BYTES)
        if self._held_bytes + charge > _MOST_HELD_BYTES:
            raise BusyError
        self._held_bytes += charge
        try:
            yield
        finally:
            self._held_bytes -= charge

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        try:
            await asyncio.wait_for(self._turn.acquire(), MAX_API_WAIT_SECONDS)
        except TimeoutError:
            raise BusyError from None
        try:
            yield
        finally:
            self._turn.release()
