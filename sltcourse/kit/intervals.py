"""The confidence bounds of chapter 10, and the exact probability that one of them misses.

An upper or a lower bound is one-sided; a radius is two-sided. Arguments broadcast.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from sltcourse.kit.ranges import Floats, non_negative, open_unit, positive, whole, within
from sltcourse.kit.tails import binary_kl, hoeffding_radius


def kl_upper(q: ArrayLike, budget: ArrayLike) -> Floats:
    """The kl inversion: the largest p in [q, 1] with kl(q || p) <= budget.

    With q a test error and budget = ln(1 / delta) / n, this is the kl test-set bound.
    """
    seen, allowed = np.broadcast_arrays(within("q", q, 0, 1), non_negative("budget", budget))
    low, high = seen, np.ones_like(seen)
    for _ in range(60):
        middle = (low + high) / 2
        plausible = binary_kl(seen, middle) < allowed
        low, high = np.where(plausible, middle, low), np.where(plausible, high, middle)
    # The upper end of the bracket, so that stopping early can only make the bound safer.
    return high[()]


def kl_lower(q: ArrayLike, budget: ArrayLike) -> Floats:
    """The smallest p in [0, q] with kl(q || p) <= budget."""
    return 1 - kl_upper(1 - within("q", q, 0, 1), budget)


def binomial_upper(errors: ArrayLike, n: int, delta: ArrayLike) -> Floats:
    """The largest p with P(Binomial(n, p) <= errors) >= delta (Clopper and Pearson, 1934)."""
    size, count = whole("n", n), _error_count(errors, n)
    # P(Binomial(n, p) <= s) is the upper tail at p of the Beta(s + 1, n - s) distribution.
    root = special.betainccinv(count + 1, np.maximum(size - count, 1), open_unit("delta", delta))
    bound: Floats = np.where(count == size, 1.0, root)[()]
    return bound


def binomial_lower(errors: ArrayLike, n: int, delta: ArrayLike) -> Floats:
    """The smallest p with P(Binomial(n, p) >= errors) >= delta."""
    return 1 - binomial_upper(whole("n", n) - _error_count(errors, n), n, delta)


def radius_from_variance(variance: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Floats:
    """sqrt(2 V ln(3 / delta) / n) + 3 ln(3 / delta) / n (Audibert, Munos and Szepesvári, 2009).

    V is the variance, with divisor n, of n independent draws from one distribution on [0, 1].
    """
    budget = np.log(3 / open_unit("delta", delta)) / whole("n", n)
    return np.sqrt(2 * non_negative("variance", variance) * budget) + 3 * budget


def empirical_bernstein_radius(samples: ArrayLike, delta: ArrayLike) -> Floats:
    """The empirical Bernstein radius of samples in [0, 1], which run along the last axis."""
    values = np.atleast_1d(within("samples", samples, 0, 1))
    n = whole("the number of samples", values.shape[-1])
    return radius_from_variance(values.var(axis=-1), n, delta)


def simultaneous_radius(n: ArrayLike, m: ArrayLike, delta: ArrayLike) -> Floats:
    """sqrt(ln(2 m / delta) / (2 n)): Hoeffding's radius for m means at once."""
    return hoeffding_radius(n, open_unit("delta", delta) / whole("m", m))


def wald_radius(q: ArrayLike, n: ArrayLike, z: ArrayLike = 1.96) -> Floats:
    """z sqrt(q (1 - q) / n), the normal approximation. It guarantees nothing."""
    seen = within("q", q, 0, 1)
    return positive("z", z) * np.sqrt(seen * (1 - seen) / whole("n", n))


def miss_probability(p: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> Floats:
    """The exact probability that p lies outside [lower[N], upper[N]], for N ~ Binomial(n, p).

    The ends have one entry for each count from 0 to n; one of them may be a single number.
    """
    low, high = np.broadcast_arrays(lower, upper)
    n = whole("the largest count", low.size - 1)
    rate = within("p", p, 0, 1)[..., None]
    chance = stats.binom.pmf(np.arange(low.size), n, rate)
    missed: Floats = np.sum(chance, axis=-1, where=(rate < low) | (rate > high))
    return missed


def _error_count(errors: ArrayLike, n: int) -> Floats:
    return whole("errors", within("errors", errors, 0, n), 0)
