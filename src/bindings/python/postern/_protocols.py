"""Hashing, truth, NumPy's view of a matrix, and refusals of what would mislead."""

import numbers
from collections.abc import Callable
from typing import Any

from . import _native as native
from ._errors import ParameterError

MATRICES = (native.Matrix, native.ShortMatrix, native.NttMatrix)
# Equal objects have one key. None is for what can change, or is too large to serve as a key.
HASH_KEYS: dict[type, Callable[[Any], object] | None] = {
    native.Ring: lambda ring: (ring.degree, ring.modulus),
    native.Gadget: lambda gadget: (gadget.ring, gadget.base),
    native.TrapdoorParams: lambda params: (params.ring, params.stddev),
    native.FiatShamirParams: lambda params: params.name,
    native.EncryptionParams: lambda params: params.ring,
    native.Label: lambda label: tuple(label.parts),
    native.SeededNoise: lambda noise: noise.stddev,
    native.VerifyingKey: lambda key: key.fingerprint,
    native.FiatShamirVerifyingKey: lambda key: key.fingerprint,
    native.EncryptionKey: lambda key: key.fingerprint,
    **dict.fromkeys(MATRICES),
    **dict.fromkeys((native.Signature, native.FiatShamirSignature)),
}


def as_array(matrix: Any, dtype: Any = None, copy: bool | None = None) -> Any:
    from ._arrays import converted

    if isinstance(matrix, native.NttMatrix):
        raise ParameterError("an NTT form has no coefficients; call to_coeff")
    if copy is False:
        raise ParameterError("a matrix does not share its memory; allow a copy")
    return converted(matrix.to_numpy(), dtype)


def refusing(method: Callable[[Any, Any], Any], remedy: str) -> Callable[[Any, Any], Any]:
    """An operator that raises for another matrix, an array or a number that it does not take."""

    def checked(self: Any, other: Any) -> Any:
        result = method(self, other)
        if result is NotImplemented and (
            hasattr(other, "__array__") or isinstance(other, numbers.Number)
        ):
            kinds = f"{type(self).__name__} and {type(other).__name__}"
            raise TypeError(f"{kinds} do not mix here; {remedy}")
        return result

    return checked


def install() -> None:
    def hashing(key: Callable[[Any], object]) -> Callable[[Any], int]:
        return lambda self: hash(key(self))

    for cls, key in HASH_KEYS.items():
        type(cls).__setattr__(cls, "__hash__", key and hashing(key))
    for cls in MATRICES:
        scalars = "an integer" if cls is native.NttMatrix else "an integer or a Poly"
        # Python would call them unequal, and every matrix true.
        for name, remedy in [
            ("__eq__", "compare one kind, by centred(), to_coeff() or Matrix.zeros"),
            ("__mul__", f"use @ between matrices, and * with {scalars}"),
        ]:
            setattr(cls, name, refusing(getattr(cls, name), remedy))
        type(cls).__setattr__(cls, "__bool__", lambda self: self != 0 * self)
        type(cls).__setattr__(cls, "__iter__", lambda self: (self[i] for i in range(self.rows)))
        type(cls).__setattr__(cls, "__array__", as_array)
        # Otherwise numpy.int64(3) * a would be an array of products that are not reduced.
        type(cls).__setattr__(cls, "__array_ufunc__", None)
