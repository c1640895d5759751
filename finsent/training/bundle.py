"""Rebuilds the bundled models with the same recipes that users train with.

Each step leaves its result in the workspace, so an interrupted rebuild resumes.
"""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from finsent.corpora import fetch, fiqa
from finsent.corpora.catalogue import CORPORA
from finsent.errors import FinSentError
from finsent.evaluation import companies, report
from finsent.models import score_aspect, untuned, versions
from finsent.models.base import Model
from finsent.models.card import Card
from finsent.models.registry import BEST, EVERYDAY
from finsent.progress import Progress
from finsent.settings import BUNDLED, settings
from finsent.store import events
from finsent.tasks.sentiment import LABELS
from finsent.text import split
from finsent.training import bundle_data, pretrained
from finsent.training.build import build
from finsent.training.options import Options
from finsent.training.run import Rows

_QUICK = ("cnn", "lstm")
# The texts of weak kinds are a twentieth of the rows, and teach what the rest did not.
_WEAK_KIND_REPEATS = 4


class Bundle:
    def __init__(
        self, unlabelled: Path, model_labelled: Path, progress: Progress, *, bfloat16: bool
    ) -> None:
        if events.latest() or not all(map(versions.is_bundled, versions.active().values())):
            raise FinSentError(
                "This workspace has labels or versions. Set FINSENT_HOME to a new one."
            )
        progress.step("Reading the texts", 0)
        self.progress, self.options = progress, Options(full=True, bfloat16=bfloat16)
        self.wanted: Sequence[str] = (*EVERYDAY, score_aspect.NAME)
        candidates = bundle_data.unlabelled(unlabelled)
        self.texts, self.companies = bundle_data.labelled(model_labelled, candidates["text"])
        self.rows = Rows(
            LABELS,
            self.texts[self.texts["split"] == split.TRAIN],
            self.texts[self.texts["split"] == split.VALIDATION],
            self._free(candidates),
            self.companies[self.companies["split"] == split.TRAIN],
            self.companies[self.companies["split"] == split.VALIDATION],
        )

    def _free(self, candidates: pd.DataFrame) -> pd.DataFrame:
        """Neither labelled already, nor FiQA's, whose figures are five-fold."""
        scored = [fetch.read(CORPORA[name])["text"] for name in fiqa.CORPORA.values()]
        taken = set(pd.concat([self.texts["text"], *scored]).map(split.key))
        return candidates[~candidates["text"].map(split.key).isin(taken)]

    def _built(self, model: str, rows: Rows, **changes: object) -> Card:
        """The version that an interrupted rebuild made, or else a new one."""
        if not (record := settings().folder("bundle") / model).exists():
            self.progress.curves = []
            options = self.options.model_copy(update=changes)
            record.write_text(
                build(model, options, self.progress, judged=False, given=rows).version
            )
        return versions.card(record.read_text())

    def trained(self, model: str) -> Card:
        """The networks go on from the bundled ones. The transformer teaches the rest."""
        if model == BEST:
            train = self.rows.train
            weak = train[train["dataset"] == bundle_data.WEAK_KINDS]
            stressed = pd.concat([train, *[weak] * (_WEAK_KIND_REPEATS - 1)], ignore_index=True)
            rows, start = replace(self.rows, train=stressed), versions.bundled_version(BEST)
            return self._built(BEST, rows, start=start, distil=False)
        if model in _QUICK:
            teachers, start = [self._teacher(BEST)], versions.bundled_version(model)
            return self._built(model, self.rows, start=start, teachers=teachers)
        return self._built(model, self.rows, teachers=list(map(self._teacher, _QUICK)))

    def _teacher(self, model: str) -> str:
        is_rebuilt = model in self.wanted
        return self.trained(model).version if is_rebuilt else versions.bundled_version(model)

    def _published(self, note: str) -> str:
        """The workspace's versions will be gone, so the note says what they were."""
        for record in settings().folder("bundle").iterdir():
            note = note.replace(record.read_text(), f"the bundled {record.name}")
        return note

    def _test_figures(self, model: Model) -> dict[str, object]:
        self.progress.step(f"Measuring {model.card.model}", 0)
        matrices, by_company = {}, {}
        for name, rows in self.texts.query(f"split == '{split.TEST}'").groupby("dataset"):
            probabilities = model.probabilities(rows["text"].tolist())
            matrices[name] = report.matrix_of(probabilities, rows["label"], LABELS).tolist()
        if model.card.finds_companies:
            for name, rows in self.companies.query(f"split == '{split.TEST}'").groupby("dataset"):
                by_company[name] = companies.evaluate(model, rows, complete=rows["complete"].all())
        return {"test_matrices": matrices, "company_figures": by_company}

    def install(self, card: Card) -> None:
        changes = self._test_figures(versions.load(card.version))
        changes |= {"notes": list(map(self._published, card.notes)), "last_item": 0}
        target = versions.bundled_folder(card.model)
        shutil.rmtree(target)
        shutil.copytree(versions.folder(card.version), target)
        card.model_copy(update=changes).write(target)
        versions.name_bundled(target)

    def install_score_and_aspect(self) -> None:
        from finsent.training.recipes.score_aspect import train

        for name in fiqa.CORPORA.values():
            fetch.add(name)
        news = self.texts[self.texts["dataset"] == bundle_data.NEWS]
        train(BUNDLED / score_aspect.NAME, news, self.progress)

    def rebuild(self, only: Sequence[str] | None) -> None:
        """All train before any is installed, since they start from what is bundled now."""
        wanted = self.wanted = only or self.wanted
        for card in [self.trained(model) for model in EVERYDAY if model in wanted]:
            self.install(card)
        if BEST in wanted:
            untuned.save(pretrained.load(pretrained.DEFAULT_BASE)[1])
        if BEST in wanted or score_aspect.NAME in wanted:
            self.install_score_and_aspect()
