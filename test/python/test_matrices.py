"""Matrices and arrays, against Python's own integers."""

import numpy as np
import pytest

import postern as pn

RINGS = [
    pn.Ring(4, [17]),
    pn.Ring(1, [2**63 - 25]),
    pn.Ring(2, [2**64]),
    pn.Ring(4, [2**200 + 235]),
    pn.Ring(8, modulus_bits=50, prime_count=3),
]
SMALL = RINGS[0]


def integers(matrix):
    return matrix.to_numpy().astype(object)


def product(a, b):
    """By the schoolbook, where X^n = -1."""
    n = a.shape[2]
    result = np.zeros((a.shape[0], b.shape[1], n), object)
    for i in range(n):
        for j in range(n):
            result[:, :, (i + j) % n] += (-1) ** ((i + j) // n) * a[:, :, i].dot(b[:, :, j])
    return result


@pytest.mark.parametrize("ring", RINGS, ids=repr)
def test_operators_agree_with_the_schoolbook(ring, rng):
    a, b = pn.sample_uniform(ring, 2, 3, rng), pn.sample_uniform(ring, 3, 3, rng)
    x = pn.sample_gaussian(ring.degree, 3, 3, rng, stddev=2**70)
    p, big = pn.sample_uniform(ring, rng), -(3**200)
    A, B, X, P = integers(a), integers(b), integers(x), integers(p).reshape(1, 1, -1)  # noqa: N806
    scaled = product(P, A.reshape(1, 6, -1)).reshape(A.shape)
    for got, expected in [
        (a @ b, product(A, B)),
        (a @ x, product(A, X)),
        (x @ b, product(X, B)),
        (pn.PreparedMatrix(a) @ x, product(A, X)),
        (a @ pn.PreparedMatrix(b), product(A, B)),
        ((a.to_ntt() @ b.to_ntt()).to_coeff(), product(A, B)),
        (b + x, B + X),
        (x - b, X - B),
        (-b - b, -2 * B),
        (big * a, big * A),
        (np.uint64(2**64 - 1) * a, (2**64 - 1) * A),
        (p * a, scaled),
        (a * p, scaled),
        (p * p, product(P, P)[0, 0]),
        (big - p, np.eye(1, ring.degree, dtype=int)[0].astype(object) * big - P[0, 0]),
        (a.T, A.transpose(1, 0, 2)),
    ]:
        assert np.array_equal(integers(got), expected % ring.modulus)
    assert np.array_equal(integers(x @ x - big * x), product(X, X) - big * X)
    assert x.squared_norm() == (X * X).sum()
    assert pn.Matrix(ring, A) == a and pn.ShortMatrix(X.tolist()) == x


def test_a_star_between_matrices_is_refused(rng):
    a = pn.sample_uniform(SMALL, 2, 2, rng)
    for operation in (lambda: a * a, lambda: a * 0.5, lambda: a + 1, lambda: a.to_numpy() + a):
        with pytest.raises(TypeError):
            operation()
    with pytest.raises(pn.ParameterError):
        a @ a[0]
    assert a != "text"


@pytest.mark.parametrize(
    "rows", [0, -1, slice(None), slice(1, 99), slice(None, None, -1), slice(0, None, 2)]
)
@pytest.mark.parametrize("cols", [3, slice(-2, None), slice(3, 0, -2)])
def test_slices_agree_with_numpy(rows, cols, rng):
    region = np.ix_(np.atleast_1d(np.arange(3)[rows]), np.atleast_1d(np.arange(4)[cols]))
    for matrix in (pn.sample_uniform(SMALL, 3, 4, rng), pn.sample_ternary(SMALL, 3, 4, rng)):
        array, copy = matrix.to_numpy(), matrix[:, :]
        assert np.array_equal(matrix[rows, cols].to_numpy().ravel(), array[region].ravel())
        matrix[rows, cols] = 0 * matrix[rows, cols]
        assert np.array_equal(copy, array)
        array[region] = 0
        assert np.array_equal(matrix, array)


def test_kinds_are_never_quietly_unequal(rng):
    a = pn.sample_uniform(SMALL, 2, 2, rng)
    for left, right in [(a, a.centred()), (a.centred(), a), (a.to_ntt(), a), (a[0, 0], 0)]:
        with pytest.raises(TypeError, match="compare one kind"):
            assert left != right
    assert a and not a - a and not 0 * a.centred()
    with pytest.raises(TypeError, match="use @"):
        a * a.centred()


def test_a_bad_index_is_refused(rng):
    a = pn.sample_uniform(SMALL, 2, 3, rng)
    for rows in ([0, 1], np.array([0, 1])):
        with pytest.raises(TypeError):
            a[rows]
    for index in (2, -3, (0, 3), (0, 2**80), slice(2, 2)):
        with pytest.raises(IndexError) as refusal:
            a[index]
        assert isinstance(refusal.value, pn.ParameterError)
    assert list(a) == [a[0], a[1]]
    with pytest.raises(pn.ParameterError, match="does not fill"):
        a[0] = a
    with pytest.raises(pn.ParameterError, match="constant"):
        pn.PreparedMatrix(a)[0] = a[1]


def test_strided_and_unsigned_arrays_are_read_rightly():
    base = np.arange(96).reshape(4, 3, 8)
    unaligned = np.frombuffer(b"x" + base.tobytes(), np.int64, offset=1).reshape(base.shape)
    for array in (
        base[::-2, :, 1::2],
        np.asfortranarray(base),
        base.transpose(1, 2, 0),
        np.broadcast_to(base[0], (2, 3, 8)),
        base.astype(">i4"),
        unaligned,
        base.astype(np.uint8) + 150,
        base.astype(np.uint64) + (2**64 - 100),
        base > 40,
    ):
        assert pn.ShortMatrix(array).to_numpy().tolist() == array.tolist()
    extremes = [[[2**63, -1]], [[-(2**63), 2**63 - 1]]]
    assert pn.ShortMatrix(extremes).to_numpy().tolist() == extremes
    assert pn.ShortMatrix(np.array(extremes[1:])).to_numpy().tolist() == extremes[1:]
    assert pn.Poly(SMALL, np.array([-16, 16, 0, -1], np.int8)).coefficients() == [1, 16, 0, 16]


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.ones((1, 1, 4)), "float64"),
        (np.ones((1, 1, 4), complex), "complex"),
        ([[[1, 2, 3, 4.0]]], "float"),
        ([[["1", "2", "3", "4"]]], "str"),
        (np.ones((1, 4), int), r"\(1, 4\).*\(rows, cols, 4\)"),
        (np.ones((1, 1, 8), int), "shape"),
        (np.ones((0, 1, 4), int), "shape"),
        ([[[1, 2, 3, 4], [1]]], "shape"),
        (5, "shape"),
        (np.full((1, 1, 4), 17), "between -q and q"),
        (np.full((1, 1, 4), -17), "between -q and q"),
        (np.full((1, 1, 4), 2**64 - 1, np.uint64), "between -q and q"),
        ([[[np.ma.array(5, mask=True), 1, 2, 3]]], "masked"),
        (np.ma.masked_equal([[[1, 2, 3, 4]]], 2), "masked"),
        ([[np.ma.masked_equal([1, 2, 3, 4], 2)]], "masked"),
    ],
)
def test_a_bad_array_is_refused(array, cause):
    with pytest.raises(pn.ParameterError, match=cause):
        pn.Matrix(SMALL, array)


def test_an_array_that_goes_out_is_never_rounded():
    x = pn.ShortMatrix([[[2**53 + 1, -1]]])
    for dtype in (float, np.int32, np.uint64):
        with pytest.raises(pn.ParameterError, match="cannot hold"):
            np.asarray(x, dtype)
    assert np.asarray(pn.ShortMatrix([[[3, -1]]]), float).tolist() == [[[3.0, -1.0]]]


def test_blocks_and_maps(rng):
    ring = pn.Ring(4, [12289])
    a, one = pn.sample_uniform(ring, 2, 2, rng), pn.Matrix.identity(ring, 2)
    assert a @ a.inverse() == one and pn.Matrix.zeros(ring, 2, 2).try_inverse() is None
    assert pn.tensor(one, a) == pn.block_diagonal([a, a])
    assert pn.above([pn.beside([a[0, 0], a[0, 1]]), a[1]]) == a
    assert pn.diagonal(a[0])[1, 1] == a[0, 1]
    assert a.adjoint() == a.T.automorphism(-1)
    assert pn.Poly.monomial(ring, 2**70 + 5).to_string() == "12288*X"
    halves = pn.Poly(ring, [0, 3000, 6144, 12288]).switch_modulus(pn.Ring(4, [2]))
    assert halves.coefficients() == [0, 0, 1, 0]
