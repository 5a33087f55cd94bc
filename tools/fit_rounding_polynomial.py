#!/usr/bin/env python3
"""Print the table of src/core/math/random/rounding_polynomial.hpp. Needs mpmath.

With --narrow, print that of narrow_polynomial.hpp beside it.

With rho the normal density of width w, let G(y) = rho(y - 1/2) + rho(y - 3/2) + ...
If X has distribution function G, round(c + X) is the discrete Gaussian of centre c and width w.
X = P(N) for a standard normal N, where G(P(N)) is the normal distribution function at N.
With t = eta^2 / w^2 in (0, 1], P(N) = sqrt(w^2 - 1/12) N (1 + t^2 F(t, N^2)). This interpolates F
at Chebyshev nodes, as a polynomial in N^2 whose coefficients are Chebyshev series in 2 t - 1.
At the one width eta0 it interpolates P(N) / N itself, as a Chebyshev series in N^2.
"""

import argparse
import math

import mpmath as mp

ETA = 4.578 / math.sqrt(2 * math.pi)
LARGEST_NORMAL = 10.8
POWERS = 20
ORDERS = 16
NARROW_ETA = 1.2
NARROW_TERMS = 35


def lower_tail(y: mp.mpf, width: mp.mpf) -> mp.mpf:
    # Each term is the last times a ratio, which itself shrinks by a constant factor.
    term = mp.npdf(y - 0.5, 0, width)
    ratio = mp.exp((y - 1) / width**2)
    shrink = mp.exp(-1 / width**2)
    total = mp.mpf(0)
    for _ in range(int(16 * width)):
        total += term
        term *= ratio
        ratio *= shrink
    return total


def stretch(width: mp.mpf, square: mp.mpf) -> mp.mpf:
    """P(N) over its linear part, at N^2 = square."""
    normal = -mp.sqrt(square)
    wanted = mp.log(mp.ncdf(normal))
    linear = slope(width) * normal
    return mp.findroot(lambda y: mp.log(lower_tail(y, width)) - wanted, linear) / linear


def slope(width: mp.mpf) -> mp.mpf:
    return mp.sqrt(width**2 - mp.mpf(1) / 12)


def fit_powers(t: mp.mpf) -> list[mp.mpf]:
    def correction(square: mp.mpf) -> mp.mpf:
        return (stretch(ETA / mp.sqrt(t), square) - 1) / t**2

    return list(reversed(mp.chebyfit(correction, [0, LARGEST_NORMAL**2], POWERS)))


def angles(count: int) -> list[mp.mpf]:
    return [mp.pi * (i + 0.5) / count for i in range(count)]


def nodes(count: int) -> list[mp.mpf]:
    """Chebyshev's, moved to (0, 1)."""
    return [(1 + mp.cos(angle)) / 2 for angle in angles(count)]


def series_through(values: list[mp.mpf]) -> str:
    """The Chebyshev series that has these values at the nodes, as a list in C++."""
    count = len(values)
    series = (
        mp.fsum(value * mp.cos(order * a) for value, a in zip(values, angles(count), strict=True))
        * (2 if order else 1)
        / count
        for order in range(count)
    )
    return "{" + ", ".join(float(term).hex() for term in series) + "}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the rounding polynomial.")
    parser.add_argument("--narrow", action="store_true", help="fit it at eta0 alone")
    mp.mp.dps = 50
    if parser.parse_args().narrow:
        width = mp.mpf(NARROW_ETA)
        squares = [node * LARGEST_NORMAL**2 for node in nodes(NARROW_TERMS)]
        print(series_through([slope(width) * stretch(width, square) for square in squares]))
        return
    fits = [fit_powers(t) for t in nodes(ORDERS)]
    for power in range(POWERS):
        print(series_through([fit[power] for fit in fits]) + ",")


if __name__ == "__main__":
    main()
