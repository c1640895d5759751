import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from finsent.errors import FinSentError
from finsent.jobs import control
from finsent.labelling import loop, scoring, similar
from finsent.progress import Progress
from finsent.store import activity, corrections, database, datasets, events, items, jobs, queues
from finsent.store.queues import Queue
from finsent.store.schema import Base
from finsent.tasks.events import ItemEvent
from finsent.text import split
from finsent.training import rows
from finsent.training.options import Options

pytestmark = pytest.mark.usefixtures("any_database")


def offered(dataset, who, holding=(), **queue):
    queue = Queue(dataset_id=dataset.id, **queue)
    offer = queues.offer(
        queue, datasets.get(dataset.name), who, who, holding=list(holding), passed=[]
    )
    return offer.kept + [item["id"] for item in offer.new]


def label_of(item):
    return items.by_ids([item])["label"].fillna("none").item()


def test_the_migrations_build_the_schema():
    with database.engine().connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_an_archived_dataset_trains_nothing_and_loses_nothing(make_dataset, numbered):
    dataset = make_dataset("d", texts := numbered(40), ["neutral"] * 40)
    make_dataset("copies", texts, ["neutral"] * 40, train_only=True)
    events.label(items.find(dataset)["id"][:1], "positive", "ann")
    datasets.set_archived(dataset, True)
    train = rows.gather("lr", Options()).train
    assert "d" not in set(train["dataset"])
    assert set(train["text"].map(split.split)) == {split.TRAIN}
    with pytest.raises(FinSentError, match="archived"):
        make_dataset("d", ["Sales fell"])
    datasets.set_archived(dataset, False)
    assert items.progress(datasets.get("d")) == (1, 40)


def test_a_newer_database_is_refused():
    with database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    database.close()
    with pytest.raises(FinSentError, match="newer FinSent"):
        database.engine()


def test_votes_ties_settlements_and_undo(make_dataset):
    dataset = make_dataset("d", ["Profit rose"], ["neutral"])
    [item] = items.find(dataset)["id"]
    batches = [events.label([item], "positive", "ann")]
    assert label_of(item) == "positive"
    batches.append(events.label([item], "negative", "bob"))
    assert label_of(item) == "none"
    assert len(items.find(dataset, status="in conflict")) == 1
    assert items.for_training(dataset, [], 10).empty
    batches.append(events.label([item], "negative", "cy", kind="settle"))
    assert (label_of(item), len(items.find(dataset, status="in conflict"))) == ("negative", 0)
    for batch, back in zip(batches[::-1], ["none", "positive", "neutral"], strict=True):
        assert events.revert("ann", batch=batch.id).size == 1
        assert label_of(item) == back
    database.close()
    oldest_first = activity.changes(dataset)[::-1].fillna({"before": "none", "label": "none"})
    before = ["neutral", "positive", "none", "negative", "none", "positive"]
    assert oldest_first["before"].tolist() == before
    assert oldest_first["label"].tolist()[3:] == ["none", "positive", "neutral"]


def test_an_event_sent_twice_is_stored_once(make_dataset):
    dataset = make_dataset("d", ["Profit rose"])
    event = ItemEvent(item_id=items.find(dataset)["id"].item(), annotator="a", label="neutral")
    stray = ItemEvent(item_id=10**6, annotator="a", label="neutral")
    assert loop.save([event, event, stray]) == {stray.uuid}
    loop.save([event])
    assert len(activity.changes(dataset)) == 1


def test_search_is_literal_and_blind_to_case(make_dataset):
    dataset = make_dataset("d", ["Up 5% at ÉCOLE", "Up 50 at a_b", "It's x/y"])
    searches = {"5%": 1, "école UP": 1, "_": 1, "'": 1, "/": 1, "up": 2, "%%": 0}
    assert {search: len(items.find(dataset, search)) for search in searches} == searches


def test_annotators_share_a_queue_except_for_the_overlap(make_dataset, numbered):
    dataset = make_dataset("d", numbered(100))
    ann = offered(dataset, "ann")
    assert offered(dataset, "bob") == []
    ann, bob = offered(dataset, "ann", ann), offered(dataset, "bob")
    assert (len(ann), len(bob), set(ann) & set(bob)) == (50, 50, set())
    datasets.configure(dataset, guidelines="", overlap_percent=30)
    events.label(ann + bob, "neutral", "ann")
    assert offered(dataset, "ann") == []
    assert 15 < len(offered(dataset, "bob")) <= 45


def test_skips_and_flags_have_their_queues(make_dataset, numbered):
    dataset = make_dataset("d", numbered(3))
    a, b, c = items.find(dataset)["id"]
    events.record([ItemEvent(item_id=a, annotator="ann", kind="skip")])
    events.record([ItemEvent(item_id=b, annotator="ann", kind="flag", note="odd")])
    found = {
        kind: offered(dataset, "ann", kind=kind) for kind in ("unreviewed", "skipped", "flagged")
    }
    assert found == {"unreviewed": [c], "skipped": [a], "flagged": [b]}
    assert offered(dataset, "ann", kind="chosen", ids=[c, b]) == [c]


def test_scored_queues_put_a_wrong_label_first(make_dataset):
    texts = [f"{name} profit rose and beat estimates" for name in ("Acme", "Beta", "Cora")]
    dataset = make_dataset(
        "d", [*texts, "Hmm maybe so"], ["positive", "negative", "positive", None]
    )
    scoring.score(dataset, Progress())
    ids = items.find(dataset)["id"].tolist()
    wrong = loop.next_items(
        Queue(dataset_id=dataset.id, kind="wrong"), "ann", "ann", [], [], refill=True
    )
    assert [(item["id"], item["suggestion"]) for item in wrong["new"]] == [(ids[1], "positive")]
    assert set(offered(dataset, "ann", kind="unsure")) == set(ids)


def test_similar_items(sample):
    found = similar.similar(sample, "Carmaker recalls cars over faulty brakes")
    assert "recalls" in found["text"][0]


def test_no_test_row_reaches_training_but_pasted_corrections_do(make_dataset, numbered):
    texts = numbered(200)
    make_dataset("d", texts[:100], ["neutral"] * 100)
    held, free = (
        [t for t in part if split.split(t) == "test"] for part in (texts[:100], texts[100:])
    )
    for text in (held[0].upper(), free[0]):
        corrections.correct(text, "positive", "ann")
    found = rows.gather("lr", Options())
    assert {t for t in found.train["text"] if split.split(t) != "train"} == {free[0]}
    assert {split.split(text) for text in found.validation["text"]} == {"validation"}


def test_eight_annotators_during_an_import_and_a_job(make_dataset, numbered, serve, cli, tmp_path):
    import requests

    from finsent.server import access

    dataset, url = make_dataset("d", numbered(2000)), serve().url + "/api/label/"
    (tmp_path / "big.txt").write_text("\n".join(numbered(60_000)))
    job = control.train("lr", Options(), activate=True)

    def annotate(who):
        def post(route, **body):
            ticket = access.sign("annotator", [who, False])
            answer = requests.post(url + route, json={"ticket": ticket, **body}, timeout=60)
            assert answer.status_code == 200, answer.text
            return answer.json()

        done, holding = [], []
        while len(done) < 100:
            offer = post("queue", tab=who, queue={"dataset_id": dataset.id}, holding=holding)
            holding = offer["kept"] + [item["id"] for item in offer["new"]]
            for item in holding[:10]:
                event = {
                    "uuid": f"{who}{item}",
                    "item_id": item,
                    "annotator": who,
                    "label": "neutral",
                }
                assert post("events", events=[event])["saved"] == [event["uuid"]]
            done, holding = done + holding[:10], holding[10:]
        return done

    with ThreadPoolExecutor(9) as pool:
        importer = pool.submit(cli, "import", "big.txt", "--dataset", "big")
        done = [item for found in pool.map(annotate, "abcdefgh") for item in found]
    assert "60,000 rows added" in importer.result().stdout
    assert len(done) == len(set(done)) == items.progress(dataset)[0]
    while control.unfinished():
        time.sleep(0.2)
    assert jobs.get(job).state == jobs.DONE
