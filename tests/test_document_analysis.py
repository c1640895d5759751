import numpy as np
import pandas as pd
import pytest

from finsent.analysis import documents


def sentences(rows):
    frame = pd.DataFrame(rows, columns=["text", "tone", "paragraph", "speaker"])
    verdict = pd.cut(frame["tone"], [-2, -0.5, 0.5, 2], labels=["negative", "neutral", "positive"])
    return frame.assign(verdict=verdict.astype(str), id=frame.index)


def test_tone_by_speaker_leaves_out_the_operator_and_what_has_no_verdict():
    rows = [("a", 1, 1, "Operator"), ("b", 0.9, 2, "Ann"), ("c", 0.3, 3, "Ann"), ("d", -1, 4, "Bo")]
    by_speaker = documents.tone_by(sentences([*rows, ("e", np.nan, 4, "Bo")]), "speaker")
    assert by_speaker["sentences"].to_dict() == {"Ann": 2, "Bo": 1}
    assert by_speaker["tone"].tolist() == pytest.approx([0.6, -1])
    # Student's t with one degree of freedom, times a standard error of 0.3.
    assert by_speaker["margin"].tolist() == pytest.approx([12.706 * 0.3, np.nan], 1e-3, nan_ok=True)


def test_intervals_hold_though_a_paragraphs_sentences_agree():
    rng = np.random.default_rng(0)

    def document():
        tones = np.repeat(rng.uniform(-0.8, 0.8, 25), 6) + rng.normal(0, 0.05, 150)
        return sentences([("a", tone, at // 6, "Ann") for at, tone in enumerate(tones)])

    changes = pd.concat(documents.change(document(), document()) for _ in range(150))
    assert 0.9 <= (changes["change"].abs() < changes["margin"]).mean() < 1


def test_the_few_bad_lines_are_among_the_first():
    tones = [0.99, 0.98, 0.97, 0, -0.85, 0.6]
    ranked = documents.strongest_first(sentences([("a", tone, 1, "") for tone in tones]))
    assert ranked["tone"].tolist() == [0.99, -0.85, 0.98, 0.97, 0.6, 0]


def test_a_counterpart_has_the_same_subject_and_verdict_whatever_its_figures():
    before = [("Snack revenue rose 9% to $2 billion.", 0.9), ("Frozen meal margins improved.", 0.9)]
    after = [
        ("Snack revenue rose 14% to $3 billion.", 0.9),
        ("Frozen meal margins weakened.", -0.9),
        ("A recall will cost us dearly.", -0.95),
        ("The meeting is in May.", 0),
    ]
    before, after = (sentences([(*row, 1, "") for row in rows]) for rows in (before, after))
    alone = documents.without_counterpart(after, before).fillna("")
    assert alone[["text", "instead"]].to_numpy().tolist() == [
        ["A recall will cost us dearly.", ""],
        ["Frozen meal margins weakened.", "Frozen meal margins improved."],
    ]
