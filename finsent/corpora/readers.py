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

FOMC_LABELS = ("dovish", "hawkish", "neutral")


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


def _decisions(paths: Sequence[Path]) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each headline of SEntFiN, with its entities and their labels."""
    rows = pd.read_csv(paths[0], na_filter=False)
    # Some cells are not valid literals, so they are matched and not parsed.
    decision = re.compile(r"[{,]\s*['\"](.+?)['\"]:\s*['\"](negative|neutral|positive)")
    return list(zip(rows["Title"], map(decision.findall, rows["Decisions"]), strict=True))


def sentfin(paths: Sequence[Path]) -> pd.DataFrame:
    """The headlines whose entities all have the same label."""
    labels = [(text, {label for _, label in entities}) for text, entities in _decisions(paths)]
    agreed = [(text, *given) for text, given in labels if len(given) == 1]
    return pd.DataFrame(agreed, columns=["text", "label"])


def sentfin_entities(paths: Sequence[Path]) -> pd.DataFrame:
    """One row an entity. A few are misspelt in the source, and so not in their headline."""
    rows = [
        (text, label, entity)
        for text, entities in _decisions(paths)
        for entity, label in entities
        if entity in text
    ]
    return pd.DataFrame(rows, columns=["text", "label", "company"])


def finentity(paths: Sequence[Path]) -> pd.DataFrame:
    """One row an entity, with its first mention's label. Offsets are unused: some are wrong."""
    rows = [
        (entry["content"].strip(), mention["label"].lower(), mention["value"].strip())
        for entry in json.loads(paths[0].read_bytes())
        for mention in sorted(entry["annotations"], key=lambda mention: mention["start"])
        if mention["value"].strip() in entry["content"]
    ]
    frame = pd.DataFrame(rows, columns=["text", "label", "company"])
    return frame.drop_duplicates(["text", "company"], ignore_index=True)


def pyfin(paths: Sequence[Path]) -> pd.DataFrame:
    """Its "uncertain" (0) and "no sentiment" (2) are both neutral, as its maker merges them."""
    rows = pd.read_parquet(paths[0])
    labels = rows["label"].map({"0": NEUTRAL, "1": POSITIVE, "2": NEUTRAL, "3": NEGATIVE})
    return pd.DataFrame({"text": rows["text"].map(html.unescape), "label": labels})


def fomc(paths: Sequence[Path]) -> pd.DataFrame:
    rows = pd.concat([pd.read_excel(path, engine="calamine") for path in paths], ignore_index=True)
    labels = rows["label"].map(dict(enumerate(FOMC_LABELS)))
    return pd.DataFrame({"text": rows["sentence"], "label": labels, "year": rows["year"]})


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
