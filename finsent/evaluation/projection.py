"""Lays embeddings out on a plane, so that neighbours stay neighbours.

It is UMAP's idea at its plainest: neighbours attract, and random pairs repel. It is written out
because a page waits for it, and t-SNE takes tens of seconds. `benchmarks/maps.py` compares them.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.spatial import KDTree
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from finsent.arrays import Floats, Ints

NEIGHBOURS = 10
# These keep five of every six true neighbours, at a tenth of the work of finding them exactly.
_COMPONENTS, _MOST_FOR_PCA = 128, 2500
_ROWS_A_BLOCK = 500
# Chosen for the neighbours that a map of 10,000 news tweets keeps; more steps add next to none.
_STEPS, _REPELLING_POINTS, _REPULSION = 250, 16, 400
_FIRST_SPREAD, _LONGEST_STEP = 20, 8
# Points end up about this share of an even spacing apart, so that none hides another.
_ROOM, _PARTING_STEPS = 0.5, 30

_Places = NDArray[np.complex64]


def principal_components(embeddings: Floats, count: int = _COMPONENTS) -> Floats:
    vectors = normalize(embeddings.astype(np.float32), copy=False)
    fitted_on = vectors[:: 1 + len(vectors) // (_MOST_FOR_PCA + 1)]
    pca = PCA(
        min(count, *fitted_on.shape), svd_solver="randomized", iterated_power=2, random_state=0
    )
    with np.errstate(invalid="ignore"):  # Texts that are all alike have no variance to explain.
        return np.asarray(pca.fit(fitted_on).transform(vectors))


def nearest(points: Floats, count: int = NEIGHBOURS) -> Ints:
    """For each point, the places of the others that are nearest to it, the nearest first."""
    half_squares = (points**2).sum(axis=1) / 2
    blocks = []
    for start in range(0, len(points), _ROWS_A_BLOCK):
        closeness = points[start : start + _ROWS_A_BLOCK] @ points.T
        closeness -= half_squares
        rows = np.arange(len(closeness))
        taken, ranked = rows + start, []
        for _ in range(min(count, len(points) - 1)):  # For so few, quicker than a partition.
            closeness[rows, taken] = -np.inf
            taken = closeness.argmax(axis=1)
            ranked.append(taken)
        blocks.append(np.stack(ranked, axis=1))
    return np.concatenate(blocks)


def _summed(forces: _Places, on: Ints, points: int) -> _Places:
    across, up = (np.bincount(on.ravel(), f.ravel(), points) for f in (forces.real, forces.imag))
    return (across + 1j * up).astype(np.complex64)


def _at_most(forces: _Places, length: float) -> _Places:
    return np.asarray(forces * (length / np.maximum(np.abs(forces), length)))


def _in_the_unit_square(places: _Places) -> Floats:
    points = np.column_stack([places.real, places.imag])
    return np.asarray((points - points.min(axis=0)) / np.ptp(points, axis=0))


def _attraction(places: _Places, neighbours: Ints, weights: Floats) -> _Places:
    """Each point is pulled to its neighbours, and pulls them as hard."""
    gaps = places[neighbours] - places
    pulls = gaps * (weights / (1 + np.abs(gaps) ** 2))
    return np.asarray(pulls.sum(axis=0) - _summed(pulls, neighbours, len(places)))


def _repulsion(places: _Places, random: np.random.Generator) -> _Places:
    """Random partners come as turns of one shuffle, which is far quicker than drawing each."""
    turns = sliding_window_view(np.tile(random.permutation(places), 2), len(places))
    gaps = places - turns[random.integers(len(places), size=_REPELLING_POINTS)]
    gaps *= _REPULSION / (1 + np.abs(gaps) ** 2) ** 2
    return np.asarray(gaps.sum(axis=0))


def _parted(points: Floats) -> Floats:
    """Tight clusters swell, in steps small enough to keep their order."""
    places, room = points.view(np.complex64).ravel(), _ROOM / len(points) ** 0.5
    for _ in range(_PARTING_STEPS):
        first, second = KDTree(points).query_pairs(room, output_type="ndarray").T
        gaps = places[first] - places[second]
        pushes = np.sign(gaps) * room - gaps
        force = _summed(pushes, first, len(places)) - _summed(pushes, second, len(places))
        places += _at_most(force / 4, room / 4)  # Moves `points` too, of which it is a view.
    return _in_the_unit_square(places)


def layout(embeddings: Floats) -> Floats:
    """A point in the unit square for each of two or more embeddings, the same every time."""
    components, random = principal_components(embeddings), np.random.default_rng(0)
    neighbours = np.ascontiguousarray(nearest(components).T)
    weights = np.arange(1, len(neighbours) + 1, dtype=np.float32)[:, None] ** -0.5
    weights /= weights.mean()
    # Complex numbers are points that NumPy moves in one step. The jitter parts equal texts.
    jitter = random.normal(scale=1e-4, size=(len(components), 2))
    places = (components[:, :2] + jitter).astype(np.float32).view(np.complex64).ravel()
    places *= _FIRST_SPREAD / places.std()
    for rate in np.linspace(1, 0, _STEPS, endpoint=False, dtype=np.float32):
        force = _attraction(places, neighbours, weights) + _repulsion(places, random)
        places += rate * _at_most(force, _LONGEST_STEP)
    return _parted(_in_the_unit_square(places))


def neighbours_kept(embeddings: Floats, points: Floats) -> float:
    """The share of each embedding's nearest neighbours that are its nearest on the plane too."""
    true = nearest(normalize(embeddings.astype(np.float32)))
    drawn = nearest(points.astype(np.float64))
    return float((true[:, :, None] == drawn[:, None, :]).any(axis=2).mean())
