"""Checks on arrays that come in or go out. The first array imports this module, and NumPy."""

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import ParameterError

INT64 = np.iinfo(np.int64)


def has_mask(values: object, depth: int) -> bool:
    """Whether a value is masked. NumPy would take what lies under the mask."""
    if isinstance(values, list | tuple) and depth > 0:
        return any(has_mask(inner, depth - 1) for inner in values)
    return isinstance(values, np.ma.MaskedArray) and bool(np.ma.getmaskarray(values).any())


def as_array(values: ArrayLike, dimensions: int, shape: str) -> NDArray[Any]:
    if has_mask(values, dimensions):
        raise ParameterError("the array has masked values; fill them in")
    try:
        # For a list of large and negative integers, NumPy itself would choose floats.
        array = np.asarray(values, dtype=None if hasattr(values, "__array__") else object)
    except ValueError:
        raise ParameterError(f"the lists differ in length; give the shape {shape}") from None
    if array.ndim != dimensions:
        raise ParameterError(f"an array of the shape {array.shape} does not suit; give {shape}")
    return array


def as_integer(value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise ParameterError(
            f"a {type(value).__name__} is no coefficient; round it yourself, to an integer"
        ) from None


def integers(
    values: ArrayLike, dimensions: int, degree: int | None, modulus: int | None
) -> NDArray[Any]:
    """With the shape (rows, cols, n), and of int64 if that holds them all."""
    length = degree or "n"
    shape = f"({length},)" if dimensions == 1 else f"(rows, cols, {length})"
    array = as_array(values, dimensions, shape)
    if array.size == 0 or degree not in (None, array.shape[-1]):
        raise ParameterError(f"an array of the shape {array.shape} does not suit; give {shape}")
    if array.dtype.kind == "O":
        array = np.frompyfunc(as_integer, 1, 1)(array)
    elif array.dtype.kind not in "biu":
        raise ParameterError(
            f"an array of {array.dtype} holds no coefficients; round it yourself, to integers"
        )
    least, most = int(array.min()), int(array.max())
    if modulus is not None and max(-least, most) >= modulus:
        raise ParameterError(
            f"a coefficient is not between -q and q, for q = {modulus}; reduce it yourself, or "
            "give a ShortMatrix, which is taken modulo q"
        )
    words = INT64.min <= least and most <= INT64.max
    array = np.require(array, np.int64 if words else object, ["C", "ALIGNED"])
    return array if dimensions == 3 else array.reshape(1, 1, -1)


def reals(values: ArrayLike) -> NDArray[np.float64]:
    array = as_array(values, 1, "(count,)")
    numbers = (int, float, np.integer, np.floating)
    if array.dtype.kind not in "biuf" and not all(isinstance(value, numbers) for value in array):
        raise ParameterError("the array holds more than real numbers; give floats or integers")
    try:
        return np.require(array, np.float64, ["C", "ALIGNED"])
    except OverflowError:
        raise ParameterError("an integer is past the range of floats; give a smaller one") from None


def converted(array: NDArray[Any], dtype: DTypeLike | None) -> NDArray[Any]:
    """For numpy.asarray(matrix, dtype), which must neither round nor wrap."""
    if dtype is None:
        return array
    try:
        with np.errstate(all="ignore"):
            result = array.astype(dtype)
        if np.array_equal(result.astype(object), array.astype(object)):
            return result
    except OverflowError:
        pass
    raise ParameterError(f"{np.dtype(dtype)} cannot hold every coefficient; ask for dtype=object")
