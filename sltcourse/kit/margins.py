"""Large margins: the perceptron, kernels, and what boosting guarantees about its votes.

A row of `signed` is an input times its label, y x, so that `signed @ w` holds the margins of w.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, spatial

from sltcourse.kit.ranges import Floats, non_negative, positive, whole, within


def perceptron_mistakes(signed: Floats, limit: int) -> int:
    """The perceptron's mistakes when it cycles through the rows until all are right.

    It starts from w = 0, counts a margin of 0 as a mistake, and gives up after `limit` of them.
    """
    w, row = np.zeros(signed.shape[1]), -1
    for mistakes in range(int(whole("limit", limit))):
        wrong = np.flatnonzero(signed @ w <= 0)
        if not wrong.size:
            return mistakes
        row = int(wrong[np.searchsorted(wrong, row, side="right") % wrong.size])
        w += signed[row]
    return limit


def widest_margin(signed: Floats) -> float:
    """The largest smallest margin of a unit vector, or 0 if no vector separates the rows.

    The best vector points at the point of the rows' convex hull nearest to the origin. The value
    is measured on the vector found, so rounding in the search can only make it smaller.
    """
    system = np.vstack([signed.T, np.ones(len(signed))])
    target = np.append(np.zeros(signed.shape[1]), 1)
    w = optimize.nnls(system, target, maxiter=50 * len(signed))[0] @ signed
    smallest = (signed @ w).min()
    return float(smallest / np.linalg.norm(w)) if smallest > 0 else 0.0


def gaussian_gram(first: Floats, second: Floats, width: float) -> Floats:
    """exp(-|x - x'|^2 / (2 width^2)), for every row x of `first` and x' of `second`."""
    squared = spatial.distance.cdist(first, second, "sqeuclidean")
    gram: Floats = np.exp(-squared / (2 * positive("width", width) ** 2))
    return gram


def kernel_complexity_bound(gram: Floats, radius: float) -> float:
    """radius sqrt(tr K) / n bounds the empirical Rademacher complexity of a kernel's ball."""
    trace = non_negative("the diagonal of gram", np.diag(gram)).sum()
    return float(non_negative("radius", radius) * np.sqrt(trace) / len(gram))


def boosting_margin_bound(errors: ArrayLike, gamma: float) -> Floats:
    """After each round of AdaBoost, a bound on the fraction of margins that are at most `gamma`.

    It is the running product of 2 sqrt(e^(1 - gamma) (1 - e)^(1 + gamma)) over the weighted
    `errors` e. At `gamma` = 0 it bounds the training error.
    """
    error = within("errors", errors, 0, 0.5, "()")
    level = within("gamma", gamma, 0, 1)
    return np.cumprod(2 * np.sqrt(error ** (1 - level) * (1 - error) ** (1 + level)))
