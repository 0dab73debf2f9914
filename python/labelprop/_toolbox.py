"""The clustering toolbox. Each function takes data, and options of reading, as `read` does."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._data import Data, data_of
from ._library import Context, Handle, Options, copied, ffi, fields, lib, pointer, text
from ._model import Model


def _context(options: dict[str, Any]) -> Context:
    return Context(options.pop("seed", 0), options.pop("threads", None))


def _numbers(values: ArrayLike, rows: int | None = None) -> NDArray[np.int32]:
    numbers = np.ascontiguousarray(np.asarray(values).astype(np.int32, casting="same_kind"))
    if numbers.ndim != 1 or rows not in (None, len(numbers)):
        raise ValueError(f"each row needs one number, but these have the shape {numbers.shape}")
    return numbers


class Clustering(dict[str, Any]):
    """What a method found: `assignments`, `labels`, and the other fields of C's lp_partition."""

    def __init__(self, context: Context, handle: Handle) -> None:
        self._context, self._handle = context, handle
        found = lib.lp_clustering_partition(handle.c)
        rows, clusters = found.rows, found.clusters
        super().__init__(fields(found[0]))
        arrays: dict[str, tuple[type, tuple[int, ...]]] = {
            "assignments": (np.int32, (rows,)),
            "centres": (np.float64, (clusters, found.columns)),
            "core": (np.bool_, (rows,)),
            "densities": (np.float32, (rows,)),
        }
        for name, (dtype, shape) in arrays.items():
            values = getattr(found, name)
            self[name] = copied(values, dtype, *shape) if values else None
        merges = found.merges
        self["merges"] = [(m.a, m.b, m.height) for m in merges[0 : rows - 1]] if merges else None
        self["labels"] = [text(lib.lp_clustering_label(handle.c, c)) for c in range(clusters)]

    def model(self) -> Model:
        """It answers in the matched labels, or in the clusters' numbers if there are none."""
        return Model(self._context.make("model", lib.lp_clustering_model, self._handle))

    def assign(self, data: Any, **options: Any) -> NDArray[np.int32]:
        """Puts other rows in the clusters."""
        rows = data_of(self._context, data, options, self.model().handle)
        found = np.empty(len(rows), np.int32)
        self._context.call(lib.lp_clustering_assign, self._handle, rows.handle, pointer(found))
        return found


def cluster(data: Any, method: str | None = None, **options: Any) -> Clustering:
    """As the program's `cluster`. Noise is the cluster -1."""
    context, options = _context(options), options | {"method": method}
    chosen = Options("lp_cluster_options").take(options)
    pool = data_of(context, data, options).handle
    made = context.make("clustering", lib.lp_cluster, pool, chosen, needs=(pool, chosen))
    return Clustering(context, made)


def classify(data: Any, method: str | None = None, **options: Any) -> Model:
    """Trains a classifier on every label of the data."""
    context, options = _context(options), options | {"method": method}
    chosen = Options("lp_classify_options").take(options)
    pool = data_of(context, data, options).handle
    return Model(context.make("model", lib.lp_classify, pool, chosen))


def agreement(truth: ArrayLike, found: ArrayLike) -> dict[str, Any]:
    """Scores clusters against classes, both numbered from 0. A negative `truth` is left out."""
    classes = _numbers(truth)
    clusters, scores = _numbers(found, len(classes)), ffi.new("lp_agreement *")
    Context().call(
        lib.lp_score_agreement, pointer(classes), pointer(clusters), len(classes), scores
    )
    return fields(scores[0])


def separation(
    data: Any, found: ArrayLike, *, every_pair: bool = True, **options: Any
) -> dict[str, Any]:
    """Scores clusters by the distances. The silhouette and Dunn's index need `every_pair`."""
    context = _context(options)
    pool = data_of(context, data, options)
    clusters, scores = _numbers(found, len(pool)), ffi.new("lp_separation *")
    context.call(lib.lp_score_separation, pool.handle, pointer(clusters), every_pair, scores)
    return fields(scores[0])


def quantize(
    image: ArrayLike, colours: int, *, sample: int = 0, seed: int = 0, threads: int | None = None
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """A palette for a grey or RGB image of bytes, and each pixel's place in it."""
    pixels = np.ascontiguousarray(np.atleast_3d(image))
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] not in (1, 3):
        raise ValueError(f"an image is grey or RGB bytes, not {pixels.dtype} of {pixels.shape}")
    places, palette = np.empty(pixels.shape[:2], np.uint8), ffi.new("lp_palette *")
    arguments = pointer(pixels), places.size, pixels.shape[2], colours, sample
    Context(seed, threads).call(lib.lp_quantize, *arguments, palette, pointer(places))
    return copied(palette.colours, np.uint8, palette.count, 3), places


def generate(
    shape: str | None = None,
    *,
    centres: ArrayLike | None = None,
    noise: ArrayLike = (),
    radii: ArrayLike = (),
    **options: Any,
) -> Data:
    """Labelled blobs, moons or circles, as the program's `generate`."""
    context = _context(options)
    chosen = Options("lp_generate_options").take_all(options | {"shape": shape})
    deviations, sizes = (np.array(values, np.float64, ndmin=1) for values in (noise, radii))
    chosen.c.noise, chosen.c.noise_count = pointer(deviations), deviations.size
    chosen.c.radii, chosen.c.radius_count = pointer(sizes), sizes.size
    if centres is not None:
        points = np.array(centres, np.float64, order="C", ndmin=2)
        chosen.c.centres, (chosen.c.clusters, chosen.c.columns) = pointer(points), points.shape
    return Data(context.make("data", lib.lp_generate, chosen))
