"""Train's first view: one button that updates the general models, and a row for each."""

from collections import defaultdict

import streamlit as st

from finsent.jobs import control
from finsent.models import registry, versions
from finsent.models.card import Card
from finsent.store import items, jobs
from finsent.store.schema import Job
from finsent.training import rows
from finsent.training.ledger import Backlog
from finsent.training.options import Options
from finsent.ui import frame, job_view, memory

_HEADINGS = ("Model", "The active version", "Corrections right", "Accuracy", "Phrasing checks", "")
_WIDTHS = (1.1, 3.4, 1.4, 1.6, 1.4, 1.8)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _standing(backlog: Backlog) -> str:
    if backlog.is_unrecorded:
        return "Comes from an earlier release: update it"
    counts = {"correction": backlog.corrections, "imported label": backlog.imported}
    unseen = [_counted(count, noun) for noun, count in counts.items() if count]
    parts = [f"has not seen **{' and '.join(unseen)}**"] if unseen else []
    if backlog.taken_back:
        parts.append(f"holds **{_counted(backlog.taken_back, 'label')}** since taken back")
    sentence = ", and ".join(parts) or "has seen every label"
    return sentence[0].upper() + sentence[1:]


def _cancel(running: list[int]) -> None:
    """The last first, so that none takes its turn meanwhile."""
    for job in sorted(running, reverse=True):
        control.cancel(job)


def _controls(backlogs: dict[str, Backlog]) -> None:
    models = [model for model in registry.updatable() if model in backlogs]
    running = {job.id: job.subject for job in job_view.open_jobs() if job.subject in models}
    behind = [model for model in models if backlogs[model].needs_update]
    due = [model for model in behind or models if model not in running.values()]
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(
            "Update the models",
            type="primary" if behind else "secondary",
            icon=":material/play_arrow:",
            disabled=not due or bool(running and not behind),
        )
        activate = st.checkbox("Activate each, unless it is clearly worse", True)
        if running:
            st.button("Cancel", key="cancel_updates", on_click=_cancel, args=(list(running),))
        elif due:
            labels = job_view.standing_labels()
            seconds = sum(control.estimate_seconds(model, Options(), labels) for model in due)
            st.caption(f"{', '.join(due)}: {job_view.about(seconds)}")
    if pressed:
        for model in due:
            control.train(model, Options(), activate=activate)
        st.rerun()


def _latest_job(model: str) -> Job | None:
    running = [job for job in job_view.open_jobs() if job.subject == model]
    return running[-1] if running else next(iter(jobs.recent(jobs.TRAIN, model, 1)), None)


def _row(model: str, backlog: Backlog, latest: Card | None) -> None:
    name, standing, *figures, action = st.columns(_WIDTHS, vertical_alignment="center")
    name.markdown(f"**{model}**")
    if (job := _latest_job(model)) and job.state in jobs.OPEN:
        with standing:
            job_view.progress(job)
        return
    standing.markdown(_standing(backlog))
    if not latest or not (result := latest.comparison):
        return
    cells = (
        f"{result.corrections_right} of {result.corrections}" if result.corrections else "none",
        f"{result.old_accuracy:.1%} → {result.new_accuracy:.1%}" if result.rows else "not measured",
        f"{result.old_phrasing:.0%} → {result.new_phrasing:.0%}",
    )
    for column, cell in zip(figures, cells, strict=True):
        column.markdown(cell)
    with action:
        job_view.activation(latest, "activate_latest")


def _problems(latest: dict[str, Card]) -> None:
    refused: dict[str, list[Card]] = defaultdict(list)
    for model in registry.updatable():
        job, card = _latest_job(model), latest.get(model)
        if job and job.state in jobs.OPEN:
            continue
        is_superseded = job and card and card.created.replace(tzinfo=None) > job.created
        if job and job.state == jobs.FAILED and not is_superseded:
            job_view.failure(job)
        objection = card.comparison.objection if card and card.comparison else None
        if card and objection and card.version != versions.active().get(model):
            refused[objection].append(card)
    for cards in refused.values():
        job_view.refusal(cards, Options(), f"without/{cards[0].version}")


def _details(latest: dict[str, Card]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Verdicts that flipped**", width="content")
        card = latest[frame.views(list(latest), "flips_of")]
        assert card.comparison
        job_view.link_to_evaluate(card.comparison.previous, card.version)
    st.caption(frame.plain(card.comparison.measurement()))
    job_view.flips(card.comparison)


def _limits(backlogs: dict[str, Backlog]) -> None:
    if held_out := items.held_out_corrections(rows.usable().values()):
        st.caption(
            f"Held-out rows have {_counted(held_out, 'correction')}, which measure the models and "
            "never teach them."
        )
    for model, backlog in backlogs.items():
        if backlog.built_in:
            st.caption(
                f"{model} was rebuilt with {_counted(backlog.built_in, 'label')} since taken back. "
                "Only another rebuild, under One model, forgets those."
            )


def show() -> None:
    labels, identity = job_view.standing_labels(), (job_view.labels_stamp(), versions.active())
    backlogs = memory.remembered("backlogs", identity, lambda: rows.backlogs(labels))
    newest = {model: versions.cards(model)[0] for model in registry.updatable()}
    latest = {model: card for model, card in newest.items() if card.comparison}
    _controls(backlogs)

    def table() -> None:
        with st.container(border=True, gap="xsmall"):
            for column, heading in zip(st.columns(_WIDTHS), _HEADINGS, strict=True):
                column.caption(heading)
            for model in registry.updatable():
                if model in backlogs:
                    _row(model, backlogs[model], latest.get(model))

    job_view.watch(table)
    _problems(latest)
    if latest:
        _details(latest)
    _limits(backlogs)
