"""Pickling and copying. What has a file travels as that file's bytes, and is checked like one."""

import copyreg
import functools
import operator
from collections.abc import Callable
from typing import Any, NoReturn, get_args

from . import _native as native
from ._display import ARGUMENTS
from ._errors import StateError
from ._files import Storable, from_bytes
from ._scheme import CpaScheme, adopt

Recipe = tuple[Callable[..., Any], tuple[Any, ...]]

# No file keeps the options of these calls, so their results remember the call.
REMEMBERED_CALLS = [
    (native.FiatShamirSigningKey, "with_sampler"),
    (native.SigningKey, "with_sampler"),
    (native.Trapdoor, "sampler"),
]
REFUSALS = {
    native.Rng: "a copy would replay its stream; give each task a seed of its own, or no generator",
    native.Perturbation: "using it twice would give the trapdoor away; sample one where it is used",
    native.PerturbationPool: "a perturbation must be used only once; fill a pool in each process",
    native.IdentityAuthority: "its store is a file; send the master key and the store's path",
    native.AnswerStore: "it is a file; send its path",
    native.UniformTarget: "nothing would show that nobody chose it; hash it where it is used",
}


def restore(data: bytes, scheme: str | type[CpaScheme] | None) -> Any:
    if isinstance(scheme, type):
        adopt(scheme)
    return from_bytes(data)


def reduce_stored(value: Any) -> Recipe:
    if hasattr(value, "_recipe"):
        recipe: Recipe = value._recipe
        return recipe
    # The other process may not have imported the scheme's class yet.
    scheme = getattr(getattr(value, "params", value), "scheme", None)
    return restore, (native.to_bytes(value), scheme)


def remembering(cls: type, name: str) -> Callable[..., Any]:
    method = getattr(cls, name)

    @functools.wraps(method)
    def remembered(self: Any, *arguments: Any, **keywords: Any) -> Any:
        result = method(self, *arguments, **keywords)
        result._recipe = operator.methodcaller(name, *arguments, **keywords), (self,)
        return result

    return remembered


def by_arguments(cls: type, names: tuple[str, ...]) -> Callable[[Any], Recipe]:
    return lambda self: (
        functools.partial(cls, **{name: getattr(self, name) for name in names}),
        (),
    )


def refusing(reason: str) -> Callable[[Any], NoReturn]:
    def refuse(self: object) -> NoReturn:
        raise StateError(f"this {type(self).__name__} cannot be pickled or copied, since {reason}")

    return refuse


def member(path: str) -> Any:
    return operator.attrgetter(path)(native)


def install() -> None:
    reducers: dict[type, Callable[[Any], Recipe]] = {
        native.PreparedMatrix: lambda self: (native.PreparedMatrix, (self[:, :],)),
        native.NttMatrix: lambda self: (native.Matrix.to_ntt, (self.to_coeff(),)),
        native.FiatShamirParams: lambda self: (native.FiatShamirParams.named, (self.name,)),
    }
    for owner, name in REMEMBERED_CALLS:
        setattr(owner, name, remembering(owner, name))
    stored = (*get_args(Storable), native.PublicMatrix, native.PreimageSampler)
    reducers |= dict.fromkeys(stored, reduce_stored)
    reducers |= {cls: by_arguments(cls, names) for cls, names in ARGUMENTS.items()}
    reducers |= {cls: refusing(reason) for cls, reason in REFUSALS.items()}
    for cls, reduce in reducers.items():
        type(cls).__setattr__(cls, "__reduce__", reduce)

    # So that pool.map(key.sign, messages) works. These three types are this module's alone.
    for function in (native.is_prime, native.Matrix.to_ntt):
        copyreg.pickle(type(function), lambda self: (member, (self.__qualname__,)))
    bound: Any = type(native.Label().is_above)
    copyreg.pickle(bound, lambda self: (getattr, (self.__self__, self.__name__)))
