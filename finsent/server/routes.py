"""The routes on the app's port: the prediction API, downloads, and the keyboard loop's two."""

from typing import Annotated, Any
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from finsent.errors import FinSentError
from finsent.models import versions
from finsent.server import access, endpoints, offers
from finsent.server.answers import failure, success
from finsent.server.lanes import Lane
from finsent.settings import MAX_API_TEXTS, MAX_NAME_LENGTH
from finsent.tasks.events import ItemEvent

TICKET = "annotator"
# Some dozens of headlines. Requests this small never wait behind a large one.
_SMALL_REQUEST_BYTES = 4096

_small_requests, _large_requests, _downloads = Lane(), Lane(), Lane()

ItemId = Annotated[int, Field(ge=1, lt=2**31)]


class PredictBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    texts: list[str] = Field(min_length=1, max_length=MAX_API_TEXTS)
    models: list[str] | None = Field(default=None, min_length=1, max_length=16)
    score: bool = False
    companies: bool = False
    for_dataset: str | None = Field(default=None, alias="for", max_length=MAX_NAME_LENGTH)


class DownloadBody(BaseModel):
    token: str


class EventsBody(BaseModel):
    ticket: str
    events: list[dict[str, Any]] = Field(max_length=1000)


class QueueBody(BaseModel):
    ticket: str
    tab: str = Field(pattern=r"^[^\x00]{0,64}$")
    queue: dict[str, Any] | None = None
    holding: list[ItemId] = Field(default=[], max_length=2000)
    passed: list[ItemId] = Field(default=[], max_length=5000)
    refill: bool = True
    learnt: int = 0


def _predict(body: PredictBody) -> Response:
    from finsent.files.writer import records
    from finsent.inference.prediction import predict

    try:
        results = predict(
            body.texts,
            body.models,
            score=body.score,
            companies=body.companies,
            for_dataset=body.for_dataset,
        )
    except versions.BrokenVersionError as error:
        return failure(503, str(error))
    return success({"predictions": list(records([results]))})


def _scoring_lane(size: int) -> Lane:
    return _small_requests if size <= _SMALL_REQUEST_BYTES else _large_requests


def _download(body: DownloadBody) -> Response:
    offer = offers.find(body.token)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(offer.file_name, safe='')}",
        # Streamlit would otherwise compress it on the one thread that serves everybody.
        "Content-Encoding": "identity",
    }
    return Response(offer.content(), headers=headers, media_type="application/octet-stream")


def _annotator(ticket: str, request: Request) -> tuple[str, bool]:
    """The ticket's name, and whether a sign-in vouches for it."""
    email = getattr(request.state, "email", None)
    match access.verified(TICKET, ticket):
        case [str(name), bool(vouched)] if email is None:
            return name, vouched
        # A tab may outlive a sign-out, and must not label in the name of the person who left.
        case [str(name), True] if name == str(email)[:MAX_NAME_LENGTH]:
            return name, True
    raise endpoints.ExpiredError("This page has expired. Reload it: your unsent labels are kept.")


def _events(body: EventsBody, request: Request) -> Response:
    from finsent.labelling import loop

    name, vouched = _annotator(body.ticket, request)
    fixed = {"annotator": name} if vouched else {}
    events, refused = [], []
    for sent in body.events:
        try:
            events.append(ItemEvent.model_validate(sent | fixed))
        except ValidationError:
            refused.append(sent.get("uuid"))
    unknown = loop.save(events)
    saved = [event.uuid for event in events if event.uuid not in unknown]
    return success({"saved": saved, "refused": [*refused, *unknown]})


def _queue(body: QueueBody, request: Request) -> Response:
    from finsent.labelling import loop
    from finsent.store import queues

    name, _ = _annotator(body.ticket, request)
    if body.queue is None:
        queues.release(body.tab)
        return success({})
    queue = queues.Queue.model_validate(body.queue)
    return success(
        loop.next_items(
            queue, name, body.tab, body.holding, body.passed, refill=body.refill, learnt=body.learnt
        )
    )


def _health(request: Request) -> Response:
    try:
        active = {name: versions.card(each).version for name, each in versions.active().items()}
    except FinSentError as error:
        return failure(503, str(error))
    return success({"status": "ok", "models": active})


def _unknown(request: Request) -> Response:
    return failure(404, "There is no such route. Use POST /api/predict or GET /api/health.")


def under(base: str) -> list[Route]:
    api, label = f"{base}/{access.API}", f"{base}/{access.LABEL_ROUTES}"
    download = f"{base}/{access.DOWNLOAD_ROUTE}"
    return [
        endpoints.slow(f"{api}/predict", PredictBody, _predict, _scoring_lane),
        Route(f"{api}/health", _health),
        endpoints.slow(download, DownloadBody, _download, lambda _size: _downloads),
        endpoints.quick(f"{label}events", EventsBody, _events),
        endpoints.quick(f"{label}queue", QueueBody, _queue),
        Route(api + "/{rest:path}", _unknown, methods=endpoints.METHODS),
    ]
