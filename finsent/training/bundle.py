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
from finsent.training import bundle_data, mix, pretrained
from finsent.training.build import build
from finsent.training.options import Options
from finsent.training.run import Rows
from finsent.training.selection import select_unlabelled

TEACHER_BASE = "intfloat/e5-base-v2"
_TEACHER_POSTS = 3500  # Posts are long: all of pyfin would take a third of the teacher's time.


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
        candidates = bundle_data.unlabelled(unlabelled)
        self.texts, self.companies = bundle_data.labelled(model_labelled, candidates["text"])
        self.rows = Rows(
            LABELS,
            self.texts[self.texts["split"] == split.TRAIN],
            self.texts[self.texts["split"] == split.VALIDATION],
            self._pool(candidates),
            self.companies[self.companies["split"] == split.TRAIN],
            self.companies[self.companies["split"] == split.VALIDATION],
        )

    def _pool(self, candidates: pd.DataFrame) -> pd.DataFrame:
        """What the teacher labels. Kept, since the models that choose it are being replaced."""
        if not (saved := settings().folder("bundle") / "pool.parquet").exists():
            self.progress.step("Choosing texts to learn from", 0)
            # FiQA's figures are five-fold, so none of its texts may be learnt from.
            scored = [fetch.read(CORPORA[name])["text"] for name in fiqa.CORPORA.values()]
            taken = set(pd.concat([self.texts["text"], *scored]).map(split.key))
            free = [text for text in candidates["text"] if split.key(text) not in taken]
            known = self.texts.loc[self.texts["split"] == split.TRAIN, "text"].tolist()
            chosen = select_unlabelled(free, known, mix.BUNDLE_POOL.most_unlabelled)
            scratch = saved.with_name("partial.parquet")
            candidates[candidates["text"].isin(chosen)].to_parquet(scratch)
            scratch.replace(saved)
        return pd.read_parquet(saved)

    def built(self, model: str, rows: Rows, **changes: object) -> Card:
        """The workspace's version of that model and base, which is trained if there is none."""
        options = self.options.model_copy(update=changes)
        for card in versions.cards(model):
            if not versions.is_bundled(card.version) and card.options.get("base") == options.base:
                return card
        self.progress.curves = []
        return build(model, options, self.progress, judged=False, given=rows)

    def teacher(self) -> Card:
        train = self.rows.train
        skipped = train[train["dataset"] == "pyfin"].index[_TEACHER_POSTS:]
        rows = replace(self.rows, train=train.drop(skipped))
        return self.built(BEST, rows, base=TEACHER_BASE, distil=False)

    def student(self, model: str, base: str | None = None) -> Card:
        teacher = self.teacher()
        return self.built(model, self.rows, base=base, teachers=[teacher.version], thorough=True)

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
        teacher = self.teacher().version
        notes = [note.replace(teacher, f"a fine-tuned {TEACHER_BASE}") for note in card.notes]
        changes = {"notes": notes, "last_item": 0} | self._test_figures(versions.load(card.version))
        target = versions.bundled_folder(card.model)
        shutil.copytree(versions.folder(card.version), target, dirs_exist_ok=True)
        card.model_copy(update=changes).write(target)
        versions.name_bundled(target)

    def install_transformer(self) -> None:
        self.install(self.student(BEST, pretrained.DEFAULT_BASE))
        untuned.save(pretrained.load(pretrained.DEFAULT_BASE)[1])

    def install_score_and_aspect(self) -> None:
        from finsent.training.recipes.score_aspect import train

        for name in fiqa.CORPORA.values():
            fetch.add(name)
        news = self.texts[self.texts["dataset"] == bundle_data.NEWS]
        train(BUNDLED / score_aspect.NAME, news, self.progress)

    def rebuild(self, only: Sequence[str] | None) -> None:
        """The transformer goes first: the others start from its word pieces, or read its output."""
        wanted = {*(only or (*EVERYDAY, score_aspect.NAME))}
        if BEST in wanted:
            self.install_transformer()
        for model in EVERYDAY:
            if model != BEST and model in wanted:
                self.install(self.student(model))
        if wanted & {BEST, score_aspect.NAME}:
            self.install_score_and_aspect()
