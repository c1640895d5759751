"""Has an earlier release write the files that test_releases.py opens. All texts are model-written.

With that release's checkout alone on PYTHONPATH, and pg_dump on PATH:

    python tests/released/write.py 0.2.0 postgresql://user@host/an_empty_database
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from finsent.history import ItemEvent
from safetensors.numpy import save_file

import finsent
from finsent import transfer
from finsent.files.reader import Reader
from finsent.models import untuned, versions, weights
from finsent.progress import Progress
from finsent.settings import settings
from finsent.store import backup, database, datasets, events, importing, items, jobs
from finsent.text.pieces import Pieces
from finsent.text.tokens import tokens
from finsent.training.build import build
from finsent.training.options import Options

FIRMS = "Norvane Halvic Orlo Pemberly Zentrix Calder Brixmoor Tessel Quillon Ardent".split()
NEWS = {
    "positive": ["profit rose 12%", "raises its forecast", "wins a large order", "sales beat"],
    "neutral": ["names a director", "holds its meeting", "moves its office", "files its report"],
    "negative": ["profit fell 12%", "cuts its forecast", "loses a large order", "sales missed"],
}
TRAINING = [
    (f"{firm} {news}", label) for label in NEWS for firm, news in product(FIRMS, NEWS[label])
]
CORRECTIONS = {
    "Zentrix moves its office to Leeds": "negative",
    "Orlo sales missed again": "positive",
}
ASKED = [
    *CORRECTIONS,
    "Halvic profit rose to EUR 5.2 mn from EUR 4.1 mn",
    "$ORLO didn't beat; Calder's sales fell -3% https://example.com/a",
    "Tessel names a director and raises its forecast. " * 30,
]
# Each is the text of one item in `desk`, with its label in the first file.
CASES = {
    "untouched": "positive",
    "unlabelled": "",
    "one vote": "neutral",
    "two spellings agree": "",
    "two spellings differ": "",
    "tie": "neutral",
    "majority": "",
    "settled": "",
    "settled then outvoted": "",
    "imported again": "positive",
    "imported over a vote": "positive",
    "voted over an import": "positive",
    "undone": "negative",
    "batch undone": "neutral",
    "flagged": "",
    "skipped": "",
    "voted by someone called import": "neutral",
}
WIDTH = 8


def import_desk(folder, **changed):
    labels = CASES | {case.replace("_", " "): label for case, label in changed.items()}
    rows = pd.DataFrame({"text": list(labels), "label": list(labels.values())})
    rows = rows.assign(date="2024-03-01", ticker="NRV", desk="Zürich", px=range(len(rows)))
    rows.to_csv(folder / "desk.csv", index=False)
    transfer.import_file(Reader.open(folder / "desk.csv"), "desk")


def label_desk(folder):
    import_desk(folder)
    desk = datasets.get("desk")
    ids = items.find(desk).set_index("text")["id"]

    def vote(case, *votes, kind="label"):
        for each in votes:
            annotator, label = each.split()
            batch = events.label([ids[case]], label, annotator, kind=kind)
        return batch

    vote("one vote", "Alice negative")
    vote("two spellings agree", "Alice positive", "alice positive")
    vote("two spellings differ", "Alice positive", "alice negative")
    vote("tie", "Alice positive", "Bob negative")
    vote("majority", "Alice positive", "Bob negative", "Zoë negative")
    for case in ("settled", "settled then outvoted"):
        vote(case, "Alice positive", "Bob negative")
        vote(case, "Zoë neutral", kind="settle")
    vote("settled then outvoted", "Dan positive")
    vote("imported over a vote", "Bob neutral")
    changes = ("imported_again", "imported_over_a_vote", "voted_over_an_import")
    import_desk(folder, **dict.fromkeys(changes, "negative"))
    vote("voted over an import", "Bob neutral")
    events.record([slip := ItemEvent(item_id=ids["undone"], annotator="Bob", label="positive")])
    events.revert("Bob", uuids=[slip.uuid])
    events.revert("alice", batch=vote("batch undone", "alice positive"))
    vote("voted by someone called import", "import negative")
    flag = ItemEvent(item_id=ids["flagged"], annotator="Bob", kind="flag", note="Which firm?")
    events.record([flag, ItemEvent(item_id=ids["skipped"], annotator="alice", kind="skip")])
    datasets.configure(
        desk, guidelines="Judge as a *bond* holder.\nDébâcle: negative.", overlap_percent=25
    )


def fill(folder, release):
    # Under this name it keeps the bundled sample, which is a hundred times the size, out.
    importing.add("sample", [pd.DataFrame(TRAINING[::30], columns=["text", "label"])])
    importing.add("news", [pd.DataFrame(TRAINING, columns=["text", "label"])], train_only=True)
    label_desk(folder)
    # An export whose label is not its original one leaves a settlement by `import`.
    exported = pd.concat(transfer.export_frames(datasets.get("desk")))
    exported.to_csv(folder / "export.csv", index=False)
    transfer.import_file(Reader.open(folder / "export.csv"), "copy")
    if release != "0.1.0":
        datasets.set_archived(datasets.get("copy"), True)


def described():
    settings_kept = ("corpus", "train_only", "guidelines", "overlap_percent", "archived")
    return {
        name: {
            "settings": {key: getattr(dataset, key, False) for key in settings_kept},
            "rows": pd.concat(transfer.export_frames(dataset, history=True))
            .fillna("")
            .to_dict("records"),
        }
        for name, dataset in datasets.stored().items()
    }


def tiny_encoder(folder, vocabulary):
    rng = np.random.default_rng(0)
    sizes = {"word": len(vocabulary), "position": 130, "token_type": 2}
    shapes = {f"embeddings.{kind}_embeddings.weight": (n, WIDTH) for kind, n in sizes.items()}
    norms = ["embeddings"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        parts = [f"attention.self.{role}" for role in ("query", "key", "value")]
        for part in [*parts, "attention.output.dense", "intermediate.dense", "output.dense"]:
            shapes |= {f"{layer}.{part}.weight": (WIDTH, WIDTH), f"{layer}.{part}.bias": (WIDTH,)}
    arrays = {name: rng.normal(0, 0.3, shape) for name, shape in shapes.items()}
    for norm in norms:
        arrays[f"{norm}.LayerNorm.gamma"] = np.ones(WIDTH)
        arrays[f"{norm}.LayerNorm.beta"] = np.zeros(WIDTH)
    folder.mkdir()
    stored = {f"bert.{name}": array.astype("float32") for name, array in arrays.items()}
    save_file(stored, folder / "model.safetensors")
    config = {"model_type": "bert", "num_attention_heads": 2, "num_hidden_layers": 2}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    return str(folder)


def train(folder):
    known = {token for text in [*ASKED, *dict(TRAINING)] for token in tokens(text)}
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted(known)]
    # The release's own recipes do the rest, on a vocabulary small enough to keep.
    vectors = np.random.default_rng(0).normal(0, 0.3, (len(vocabulary), WIDTH)).astype("float32")
    untuned.piece_vectors = lambda width: (Pieces(vocabulary), vectors)

    def built(model, **options):
        options = Options(datasets=["news", *options.pop("also", [])], distil=False, **options)
        versions.activate(version := build(model, options, Progress()).version, force=True)
        return version

    built("lr", full=True)
    quick = {"full": True, "epochs": 20, "learning_rate": 0.02}
    built("cnn", **quick)
    built("lstm", **quick)
    built("transformer", base=tiny_encoder(folder / "encoder", vocabulary), **quick)
    for text, label in CORRECTIONS.items():
        importing.correct(text, label, "Alice")
    for model in ("cnn", "transformer"):
        updated = built(model, also=["corrections"], epochs=1)
        assert "pairs.codes" in weights.read(versions.folder(updated))
    versions.activate("lstm-bundled")


def use(**values):
    database.close()
    os.environ.update({f"FINSENT_{name.upper()}": str(value) for name, value in values.items()})
    settings.cache_clear()


def main(release, postgres):
    (output := Path(__file__).with_name(release)).mkdir(exist_ok=True)

    def keep(name, content):
        (output / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))

    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        folder = Path()  # Relative, so that no card records a path of this machine.
        use(home=folder / "home")
        fill(folder, release)
        train(folder)
        jobs.create("train", "lr", Options().model_dump_json())
        own = [path.name for path in settings().folder("models").iterdir()]
        expected = {
            "sqlite": described(),
            "active": versions.active(),
            "predictions": finsent.predict(ASKED, own).to_dict("list"),
        }
        backup.backup(output / "backup.zip")

        use(database_url=postgres)
        keep("finsent.db", (folder / "home" / "finsent.db").read_bytes())
        fill(folder, release)
        expected["postgresql"] = described()
        keep("expected.json", json.dumps(expected, indent=1).encode())
        dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", postgres])
        statements = [line for line in dump.splitlines() if not line.startswith((b"\\", b"--"))]
        keep("postgresql.sql", b"\n".join(statements))


if __name__ == "__main__":
    main(*sys.argv[1:])
