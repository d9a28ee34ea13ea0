"""The parts of SciPy's sparse matrices, for the codec."""

import sys
from typing import Any

import numpy as np

_KINDS = frozenset(
    f"{layout}_{style}" for layout in ("csr", "csc", "coo", "lil") for style in ("matrix", "array")
)


def is_sparse(kind: type) -> bool:
    library = sys.modules.get("scipy.sparse")
    return kind.__name__ in _KINDS and kind is getattr(library, kind.__name__, None)


def parts_of(matrix: Any) -> tuple[object, ...]:
    """In one order, since SciPy sorts a matrix's entries in place whenever it sees fit."""
    ordered = matrix.tocsr(copy=True)
    ordered.sum_duplicates()
    entries = ordered.tocoo(copy=False)
    return type(matrix).__name__, entries.shape, entries.data, *entries.coords


def rebuilt(name: str, shape: tuple[int, ...], values: Any, *places: Any) -> Any:
    """By way of coordinates, which SciPy checks. It takes compressed indices on trust."""
    from scipy import sparse

    if name not in _KINDS or any(type(part) is not np.ndarray for part in (values, *places)):
        raise ValueError("not a sparse matrix")
    return getattr(sparse, name)(sparse.coo_array((values, places), shape=shape))
