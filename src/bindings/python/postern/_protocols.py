"""Hashing, and NumPy's view of a matrix."""

from collections.abc import Callable
from typing import Any

from . import _native as native
from ._errors import ParameterError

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
    **dict.fromkeys((native.Matrix, native.ShortMatrix, native.NttMatrix)),
    **dict.fromkeys((native.Signature, native.FiatShamirSignature)),
}


def as_array(matrix: Any, dtype: Any = None, copy: bool | None = None) -> Any:
    from ._arrays import converted

    if isinstance(matrix, native.NttMatrix):
        raise ParameterError("an NTT form has no coefficients; call to_coeff")
    if copy is False:
        raise ParameterError("a matrix does not share its memory; allow a copy")
    return converted(matrix.to_numpy(), dtype)


def install() -> None:
    def hashing(key: Callable[[Any], object]) -> Callable[[Any], int]:
        return lambda self: hash(key(self))

    for cls, key in HASH_KEYS.items():
        type(cls).__setattr__(cls, "__hash__", key and hashing(key))
    for cls in (native.Matrix, native.ShortMatrix, native.NttMatrix):
        type(cls).__setattr__(cls, "__array__", as_array)
        # Otherwise numpy.int64(3) * a would be an array of products that are not reduced.
        type(cls).__setattr__(cls, "__array_ufunc__", None)
