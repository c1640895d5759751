"""Whatever several people do, no label of theirs is lost, and the export follows the rule."""

import itertools
from collections import Counter
from dataclasses import dataclass

import pandas as pd
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from finsent.files import writer
from finsent.files.reader import Reader
from finsent.store import activity, datasets, events, importing, items, removal, transfer
from finsent.tasks.sentiment import LABELS

NAMES = (f"d{number}" for number in itertools.count())
TEXTS = ["Profit rose", "Sales fell", "Board meets"]
PEOPLE = st.sampled_from(["Alice", "alice", " ALICE", "Bob", "Cy", "import"])
LABEL = st.sampled_from(LABELS)


@dataclass
class Act:
    text: str
    person: str
    label: str
    settles: bool
    stands: bool = True


class Workspace(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.name = next(NAMES)
        self.files = []  # What each import changed: {text: label}.
        self.kept = set()  # Texts that outlived their import.
        self.acts, self.batches, self.exports = [], [], []

    # The model.

    def texts(self):
        return self.kept.union(*self.files)

    def starting_label(self, text):
        return next((file[text] for file in reversed(self.files) if file.get(text)), None)

    def votes(self, text):
        votes, settler = {}, None
        for act in self.acts:
            if act.text == text and act.stands:
                if act.settles:
                    votes, settler = {}, act.person
                votes[act.person] = act.label
        return votes, settler

    def label_of(self, text):
        votes, settler = self.votes(text)
        if not votes:
            return self.starting_label(text)
        if settler:
            return votes[settler]
        (label, most), *others = Counter(votes.values()).most_common()
        return None if others and others[0][1] == most else label

    # What people do.

    @property
    def dataset(self):
        return datasets.get(self.name)

    def exported(self, history):
        return writer.to_bytes(transfer.export_frames(self.dataset, history=history), ".csv")

    @rule(file=st.dictionaries(st.sampled_from(TEXTS), LABEL | st.none(), min_size=1))
    def import_a_file(self, file):
        importing.add(self.name, [pd.DataFrame({"text": list(file), "label": list(file.values())})])
        changes = {
            text: label
            for text, label in file.items()
            if text not in self.texts() or label not in (None, self.starting_label(text))
        }
        if changes:
            self.files.append(changes)
            self.exports.clear()

    @precondition(lambda self: self.files)
    @rule()
    def undo_the_latest_import(self):
        removal.undo_import(self.dataset, removal.imports(self.dataset)[0])
        gone = self.files.pop().keys() - self.texts()
        self.kept |= {text for text in gone if self.votes(text)[0]}
        self.acts = [act for act in self.acts if act.text in self.texts()]
        self.exports.clear()

    @precondition(lambda self: self.texts())
    @rule(data=st.data(), person=PEOPLE, label=LABEL, settles=st.booleans(), twice=st.booleans())
    def label(self, data, person, label, settles, twice):
        chosen = data.draw(st.sets(st.sampled_from(sorted(self.texts())), min_size=1))
        ids = items.find(self.dataset).query("text in @chosen")["id"]
        kind = "settle" if settles else "label"
        batch = events.label(ids, label, person, kind=kind)
        if twice:
            assert events.label(ids, label, person, kind=kind).size == 0
        made = []
        for text in sorted(chosen):
            before = self.votes(text)
            self.acts.append(act := Act(text, person.strip().lower(), label, settles))
            if self.votes(text) == before:
                self.acts.pop()
            else:
                made.append(act)
        assert batch.size == len(made)
        self.batches.append((batch.id, made))

    @precondition(lambda self: self.batches)
    @rule(data=st.data(), person=PEOPLE, regrets=st.booleans())
    def revert(self, data, person, regrets):
        batch, acts = data.draw(st.sampled_from(self.batches))
        reverting = events.revert(person, batch=batch)
        if regrets:
            events.revert(person, batch=reverting.id)
            return
        for act in acts:
            act.stands = False

    @precondition(lambda self: self.texts())
    @rule()
    def export(self):
        self.exports.append(self.exported(history=True))

    @precondition(lambda self: self.exports)
    @rule(data=st.data())
    def import_an_older_export(self, data):
        export = data.draw(st.sampled_from(self.exports))
        added = transfer.import_file(Reader("old.csv", export), self.name).added
        assert (added.added, added.relabelled) == (0, 0)

    @precondition(lambda self: self.texts())
    @rule(history=st.booleans())
    def copy_into_a_new_dataset(self, history):
        transfer.import_file(Reader("copy.csv", self.exported(history)), copy := next(NAMES))
        self.check(datasets.get(copy))

    # What must hold.

    def check(self, dataset):
        rows = pd.concat(transfer.export_frames(dataset)).fillna("")
        expected = {text: self.label_of(text) or "" for text in self.texts()}
        assert dict(zip(rows["text"], rows["label"], strict=True)) == expected

    @invariant()
    def the_export_follows_the_rule_and_every_label_is_kept(self):
        if not self.texts():
            assert self.name not in datasets.stored()
            return
        self.check(self.dataset)
        changes = activity.changes(self.dataset).query("kind in ('label', 'settle')")
        stored = changes.sort_values("id")[["text", "annotator", "label", "undone"]]
        assert sorted(
            (t, who.lower(), label, not undone) for t, who, label, undone in stored.values
        ) == sorted((act.text, act.person, act.label, act.stands) for act in self.acts)
        reviewed = sum(bool(self.votes(text)[0]) for text in self.texts())
        assert items.progress(self.dataset) == (reviewed, len(self.texts()))


def test_no_label_is_lost_and_the_export_follows_the_rule(any_database):
    run_state_machine_as_test(Workspace, settings=settings(max_examples=20, stateful_step_count=25))
