"""The library's plain structs. native/records.hpp converts them by the names of their fields."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from . import _native
from ._native import Circuit, Label, Matrix, Poly, Ring, ShortMatrix, Trapdoor, TrapdoorParams

LabelKind = Literal["none", "identity", "attributes", "policy", "fields"]


@dataclass(frozen=True, kw_only=True)
class LweProblem:
    """Given `samples` noisy inner products with a secret of `dimension` integers, find it."""

    dimension: int
    modulus: int
    stddev: float = _native.SMOOTHING_STDDEV
    samples: int
    secret: Literal["gaussian", "ternary", "binary"] = "gaussian"


@dataclass(frozen=True)
class LweEstimate:
    """Bits of security against the primal and the dual attack."""

    usvp: float
    dual: float
    caveats: list[str]

    @property
    def bits(self) -> float:
        return min(self.usvp, self.dual)


@dataclass(frozen=True, kw_only=True)
class SisProblem:
    """Find a vector, not zero and within `bound`, in the kernel of a uniform matrix."""

    dimension: int
    modulus: int
    cols: int
    bound: float
    norm: Literal["euclidean", "infinity"] = "euclidean"


@dataclass(frozen=True)
class SecurityEstimate:
    """Bits of security of GPV signatures. docs/parameters.md explains each figure."""

    key_recovery_bits: float
    forgery_bits: float
    lwe: LweEstimate | None
    caveats: list[str]
    sis: float
    direct_forgery_bits: float | None

    @property
    def bits(self) -> float:
        direct = self.direct_forgery_bits
        return min(self.key_recovery_bits, self.forgery_bits if direct is None else direct)


@dataclass(frozen=True)
class SizeEstimate:
    """The information in GPV keys and signatures. Only the last counts a file's envelope."""

    public_key_bytes: int
    secret_key_bytes: int
    signature_bytes: int
    max_signature_bytes: int


@dataclass(frozen=True)
class SchemeOption:
    """An integer that is chosen at setup, such as the length of a vector."""

    name: str
    usual: int = 1
    least: int = 1
    most: int = 65_536
    meaning: str = ""


@dataclass(frozen=True)
class NamedSet:
    """A name for some of a scheme's parameters. Files record it."""

    name: str
    _: KW_ONLY
    options: Mapping[str, int] = field(default_factory=dict)
    trapdoor: TrapdoorParams | None = None


@dataclass(frozen=True)
class SchemeFacts:
    """What a scheme says of itself, whatever its parameters. docs/kit.md explains each field."""

    name: str
    _: KW_ONLY
    keys: Literal["receiver", "authority", "store"]
    key_label: LabelKind = "fields"
    ciphertext_label: LabelKind = "fields"
    options: Sequence[SchemeOption] = ()
    tags: bool = False
    delegates: bool = False
    hashed_targets: bool = False
    most_parts: int = 1
    ring: Ring | None = None
    sets: Sequence[NamedSet] = ()
    trapdoor: TrapdoorParams | None = None
    code: Literal["plain", "hadamard"] = "plain"
    carrier_bits: int | None = None


@dataclass(frozen=True)
class KeyMaterial:
    """The secret of a user's key. One that may delegate has a trapdoor for its row."""

    label: Label
    x: ShortMatrix
    _: KW_ONLY
    circuit: Circuit = field(default_factory=Circuit)
    trapdoor: Trapdoor | None = None


@dataclass(frozen=True)
class SetupResult:
    """What a scheme's own setup adds to the public key, and the secret behind it."""

    y: Matrix
    x: ShortMatrix


@dataclass(frozen=True)
class SchemeTrial:
    """Labels that work together, with which a sweep measures a scheme."""

    keys: Sequence[Label]
    ciphertext: Label


@dataclass(frozen=True)
class CpaCiphertext:
    """The row c = w F + e, and the carrier c' = w u + e' + floor(q/2) message."""

    row: Matrix
    carrier: Poly

    def phase(self, x: ShortMatrix) -> Poly:
        """c' - c x, which decode_message rounds."""
        return _native._phase(self, x)


@dataclass(frozen=True)
class Formula:
    """A part of a policy. `attribute` is a place among the names, and `needed` a threshold's."""

    kind: Literal["attribute", "negation", "conjunction", "disjunction", "threshold"]
    text: str
    attribute: int
    operands: list[Formula]
    needed: int


@dataclass(frozen=True)
class Clause:
    """The places of the attributes that a key must hold, and of those that it must lack."""

    held: Sequence[int]
    lacked: Sequence[int]


@dataclass(frozen=True)
class WireWidths:
    """The width of the noise on a wire, and a cap on the short matrix that a key must hide."""

    noise: float
    proof_cap: float
