"""Each corpus's files, as its source serves them, to rows of `text`, `label` and extras."""

import html
import json
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import pandas as pd

from finsent.tasks.sentiment import NEGATIVE, NEUTRAL, POSITIVE


def phrasebank(paths: Sequence[Path]) -> pd.DataFrame:
    with zipfile.ZipFile(paths[0]) as archive:
        lines = {
            level: archive.read(f"FinancialPhraseBank-v1.0/Sentences_{name}Agree.txt")
            .decode("latin-1")
            .strip()
            .split("\r\n")
            for level, name in ((50, "50"), (66, "66"), (75, "75"), (100, "All"))
        }
    agreement = {line: level for level in lines for line in lines[level]}
    rows = [(*line.rsplit("@", 1), agreement[line]) for line in lines[50]]
    return pd.DataFrame(rows, columns=["text", "label", "agreement"])


def twitter_news(paths: Sequence[Path]) -> pd.DataFrame:
    rows = pd.concat([pd.read_csv(path, na_filter=False) for path in paths], ignore_index=True)
    return rows.assign(label=rows["label"].map({0: NEGATIVE, 1: POSITIVE, 2: NEUTRAL}))


def sentfin(paths: Sequence[Path]) -> pd.DataFrame:
    """The headlines whose entities all have the same label."""
    rows = pd.read_csv(paths[0], na_filter=False)
    # Some cells are not valid literals, so the labels are matched and not parsed.
    label = re.compile(r":\s*['\"](negative|neutral|positive)")
    found = [set(label.findall(cell)) for cell in rows["Decisions"]]
    agreed = [(t, *ls) for t, ls in zip(rows["Title"], found, strict=True) if len(ls) == 1]
    return pd.DataFrame(agreed, columns=["text", "label"])


def fiqa(paths: Sequence[Path]) -> pd.DataFrame:
    """Scores and level-2 aspects. FiQA has no three-class labels, and none is invented."""
    rows = []
    for entry in json.loads(paths[0].read_bytes()).values():
        targets = entry["info"]
        aspects = Counter(re.split(r"[/']", t["aspects"].strip("['] "))[1] for t in targets)
        aspect = aspects.most_common(1)[0][0].strip().replace("Stategy", "Strategy")
        score = mean(float(target["sentiment_score"]) for target in targets)
        rows.append((entry["sentence"], None, round(score, 4), aspect))
    return pd.DataFrame(rows, columns=["text", "label", "score", "aspect"])


def stocktwits(paths: Sequence[Path]) -> pd.DataFrame:
    *emotions, tagged = paths
    names = {"original": "text", "senti_label": "label"}
    frames = [pd.read_csv(p, na_filter=False).rename(columns=names) for p in emotions]
    frames.append(pd.read_csv(tagged, names=["label", "text"], na_filter=False))
    rows = pd.concat([frame[["text", "label"]] for frame in frames], ignore_index=True)
    labels = rows["label"].str.lower().map({"bullish": POSITIVE, "bearish": NEGATIVE})
    return pd.DataFrame({"text": rows["text"].map(html.unescape), "label": labels})
