import time

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from finsent.evaluation import projection
from finsent.evaluation.themes import Themes
from finsent.labelling import dataset_map, embeddings
from finsent.store import events
from finsent.tasks.labels import most_likely


def finished(mapping):
    while not mapping.is_done:
        mapping.wait()
        time.sleep(0.02)
    return mapping.latest


def test_the_map_keeps_far_more_neighbours_than_pca_and_is_the_same_each_time(sample):
    rows = dataset_map.drawn(sample)
    chart = finished(dataset_map.mapping(sample, rows))
    encoder = embeddings.encoder()
    vectors = embeddings.Stored(sample, encoder).read(rows["text"].tolist()).embeddings
    by_pca = projection.neighbours_kept(vectors, projection.principal_components(vectors, 2))
    assert projection.neighbours_kept(vectors, chart.points) > max(2 * by_pca, 0.35)
    assert np.array_equal(projection.layout(vectors), chart.points)
    served = encoder.probabilities(rows["text"][:20].tolist())
    assert chart.encoder_verdicts[:20].tolist() == most_likely(served, encoder.labels).tolist()
    events.label(rows["id"][:50], "neutral", "ann")
    assert dataset_map.mapping(sample, dataset_map.drawn(sample)).latest is chart


def test_a_part_is_drawn_while_the_rest_is_embedded(make_dataset, numbered, monkeypatch):
    monkeypatch.setattr(dataset_map, "MOST_ITEMS", 60)
    monkeypatch.setattr(dataset_map, "_PREVIEW_ITEMS", 20)
    monkeypatch.setattr(dataset_map, "FORGOTTEN_SECONDS", -1)
    dataset = make_dataset("d", numbered(80))
    mapping = dataset_map.mapping(dataset, rows := dataset_map.drawn(dataset))
    mapping.wait(60)
    assert 10 <= len(mapping.latest.ids) <= 20
    assert not mapping.is_done
    monkeypatch.setattr(dataset_map, "FORGOTTEN_SECONDS", 60)
    assert finished(mapping).ids.tolist() == rows["id"].tolist()
    assert len(rows) == 60


@settings(max_examples=12)
@given(st.lists(st.integers(0, 5), min_size=2, max_size=40))
def test_equal_texts_get_points_of_their_own_in_the_unit_square(kinds):
    points = projection.layout(np.random.default_rng(0).normal(size=(6, 16))[kinds])
    assert ((points >= 0) & (points <= 1)).all()
    assert len(np.unique(points, axis=0)) == len(kinds)


def test_a_group_is_named_by_the_words_that_set_it_apart():
    texts = ["Acme lifts the rate", "Acme cuts the rate, as rates fell", "Acme oil", "Acme oil 12"]
    is_first = np.array([True, True, False, False])
    assert Themes(texts).of_each([is_first, ~is_first, is_first & False], 3) == [
        ["rate"],
        ["oil"],
        [],
    ]
    assert Themes(["12", "%"]).of_each([np.array([True, False])], 3) == [[]]
