"""How objects print. None shows a coefficient, since any matrix may be a secret."""

from collections.abc import Callable
from typing import Any

from . import _native as native

# These print as the call that makes them.
ARGUMENTS: dict[type, tuple[str, ...]] = {
    native.Ring: ("degree", "moduli"),
    native.Gadget: ("ring", "base"),
    native.TagEncoding: ("ring", "rank"),
    native.FixedWeightTags: ("ring", "weight"),
    native.IntegerGaussian: ("stddev", "precision"),
    native.TableGaussian: ("stddev", "method"),
    native.Label: ("kind", "parts"),
    native.ThreadLimit: ("threads",),
}
# These print some of what is public about them.
SUMMARIES: dict[type, tuple[str, ...]] = {
    native.AnswerStore: (),
    native.BlockPublicMatrix: ("rows", "cols", "ring"),
    native.BlockTrapdoor: ("public_matrix", "stddev"),
    native.Ciphertext: ("params", "label"),
    native.Circuit: (),
    native.DecryptionKey: ("params", "label"),
    native.EncryptionKey: ("params", "fingerprint"),
    native.EncryptionSetting: ("ring", "rank"),
    native.FiatShamirSignature: ("params",),
    native.FiatShamirSigningKey: ("params",),
    native.FiatShamirVerifyingKey: ("params", "fingerprint"),
    native.FieldElement: ("degree",),
    native.IdentityAuthority: ("encryption_key",),
    native.Issuer: ("label",),
    native.MasterKey: ("params",),
    native.Matrix: ("rows", "cols", "ring"),
    native.Message: (),
    native.MultivariateGaussian: ("rows", "degree"),
    native.NttMatrix: ("rows", "cols", "ring"),
    native.Perturbation: (),
    native.PerturbationPool: (),
    native.Policy: (),
    native.Poly: ("ring",),
    native.PreimageSampler: ("params", "stddev", "precision"),
    native.PublicMatrix: ("rows", "cols", "params", "fingerprint"),
    native.Rng: (),
    native.SeededNoise: ("stddev",),
    native.ShortMatrix: ("rows", "cols", "degree"),
    native.Signature: ("params",),
    native.SigningKey: ("params",),
    native.Trapdoor: ("params", "stddev"),
    native.UniformTarget: (),
    native.VerifyingKey: ("params", "fingerprint"),
    native.WidthGates: (),
    native.Xof: (),
}


def call(value: object, arguments: dict[str, Any]) -> str:
    shown = ", ".join(f"{name}={argument!r}" for name, argument in arguments.items())
    return f"{type(value).__name__}({shown})"


def summary(value: object, names: tuple[str, ...]) -> str:
    def shown(member: object) -> str:
        if isinstance(member, bytes):
            return member[:8].hex()
        return f"{member:.6g}" if isinstance(member, float) else repr(member)

    members = "".join(f" {name}={shown(getattr(value, name))}" for name in names)
    return f"<{type(value).__name__}{members}>"


def named(params: Any) -> str:
    return f"{type(params).__name__}.named({params.name!r})"


def trapdoor_params(params: native.TrapdoorParams) -> str:
    if params.name in params.names():
        return named(params)
    if params.family == "ntru":
        return summary(params, ("family", "ring", "stddev"))
    unusual = ("dropped_digits",) * (params.dropped_digits != 0)
    unusual += ("bottom_stddev",) * params.is_elliptic
    return summary(params, ("gadget", "rank", "cols", "stddev", *unusual))


def encryption_params(params: native.EncryptionParams) -> str:
    if params.name in params.names():
        return named(params)
    given = [name for name in ("options", "attributes") if getattr(params, name)]
    return summary(params, ("name", *given, "ring"))


def install() -> None:
    def as_call(names: tuple[str, ...]) -> Callable[[Any], str]:
        return lambda self: call(self, {name: getattr(self, name) for name in names})

    def as_summary(names: tuple[str, ...]) -> Callable[[Any], str]:
        return lambda self: summary(self, names)

    reprs: dict[type, Callable[[Any], str]] = {
        native.TrapdoorParams: trapdoor_params,
        native.FiatShamirParams: named,
        native.EncryptionParams: encryption_params,
    }
    reprs |= {cls: as_call(names) for cls, names in ARGUMENTS.items()}
    reprs |= {cls: as_summary(names) for cls, names in SUMMARIES.items()}
    for cls, show in reprs.items():
        type(cls).__setattr__(cls, "__repr__", show)
