"""The bounds of chapter 4: those that use the variance, and those that go beyond sums.

Bounds return the formula's value. Arguments broadcast.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from sltcourse.kit.ranges import Floats, non_negative, open_unit, positive, whole


def bennett_bound(t: ArrayLike, B: ArrayLike, sigma2: ArrayLike, M: ArrayLike) -> Floats:
    """One-sided, for a mean: P(mean - E mean >= t) <= exp(-(B sigma2 / M^2) phi(M t / sigma2)).

    Here phi(u) = (1 + u) ln(1 + u) - u (Bennett, 1962). The B terms are independent, with variance
    at most `sigma2`, and each is at most M above its expectation.
    """
    variance, reach = positive("sigma2", sigma2), positive("M", M)
    u = reach * non_negative("t", t) / variance
    bound: Floats = np.exp(-whole("B", B) * variance / reach**2 * ((1 + u) * np.log1p(u) - u))
    return bound


def bernstein_bound(t: ArrayLike, B: ArrayLike, sigma2: ArrayLike, M: ArrayLike) -> Floats:
    """One-sided, for a mean as in `bennett_bound`: exp(-B t^2 / (2 sigma2 + 2 M t / 3))."""
    return np.exp(-whole("B", B) * _bernstein_exponent(non_negative("t", t), sigma2, M))


def bernstein_batch(t: float, delta: float, sigma2: float, M: float) -> int:
    """The least B at which Bernstein's two-sided bound for the mean is at most `delta`."""
    exponent = _bernstein_exponent(positive("t", t), sigma2, M)
    return math.ceil(np.log(2 / open_unit("delta", delta)) / exponent)


def bernstein_radius(B: ArrayLike, delta: ArrayLike, sigma2: ArrayLike, M: ArrayLike) -> Floats:
    """Two-sided, for a mean: sqrt(2 sigma2 ln(2 / delta) / B) + M ln(2 / delta) / (3 B)."""
    budget = np.log(2 / open_unit("delta", delta)) / whole("B", B)
    return np.sqrt(2 * positive("sigma2", sigma2) * budget) + positive("M", M) * budget / 3


def bounded_differences_bound(t: ArrayLike, c: ArrayLike) -> Floats:
    """One-sided: P(g - E g >= t) <= exp(-2 t^2 / sum c_i^2) (McDiarmid, 1989).

    The arguments of g are independent, and the i-th can change it by at most c[i].
    """
    total = positive("the sum of the squares of c", np.sum(non_negative("c", c) ** 2))
    return np.exp(-2 * non_negative("t", t) ** 2 / total)


def _bernstein_exponent(t: Floats, sigma2: ArrayLike, M: ArrayLike) -> Floats:
    return t**2 / (2 * positive("sigma2", sigma2) + 2 * positive("M", M) * t / 3)
