"""The base class of a scheme that is written in Python. native/schemes.cpp calls its methods."""

import difflib
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from . import _native
from ._errors import ParameterError, StateError
from ._native import (
    Ciphertext,
    EncryptionSetting,
    Encryptor,
    Issuer,
    Label,
    Matrix,
    Poly,
    PublicParts,
    Rng,
    SeededNoise,
)
from ._records import KeyMaterial, LweProblem, SchemeFacts, SchemeTrial, SetupResult


class CpaScheme(ABC):
    """A scheme that withstands chosen plaintexts, to which the library adds the KEM and the rest.

    Give it `facts` and `noise`, and override what differs from identity-based encryption under
    [A | blocks_for] x = target_for. Its methods run on many threads, so they must change nothing.
    Refuse a label by raising ParameterError. docs/kit.md describes each method.
    """

    facts: ClassVar[SchemeFacts]
    # It travels with a class that is sent to a worker, which can then tell the later of two.
    _made_at: ClassVar[int]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._made_at = time.time_ns()

    @abstractmethod
    def noise(self, setting: EncryptionSetting, /) -> float:
        """The width of the noise in `phase`, for the worst key that the setting is to allow."""

    def blocks(self, setting: EncryptionSetting, /) -> int:
        """How many uniform blocks the public key has."""
        return 0

    def blocks_for(self, key: PublicParts, label: Label, /) -> Sequence[Matrix]:
        """What stands beside A in the equation of a key."""
        return []

    def target_for(self, key: PublicParts, label: Label, /) -> Matrix:
        """The right side of that equation."""
        return key.target

    def extract(self, key: PublicParts, issuer: Issuer, label: Label, rng: Rng, /) -> KeyMaterial:
        """By default sample_left, at the width of the issuer's trapdoor. Draw only from `rng`."""
        return defined(type(self)).extract(key, issuer, label, rng)

    def fits(self, key: PublicParts, secret: KeyMaterial, /) -> bool:
        """Whether a secret from a file, of any shape, belongs to the public key and its label."""
        return defined(type(self)).fits(key, secret)

    def encrypt(self, key: PublicParts, label: Label, out: Encryptor, /) -> None:
        """It must be a function of its arguments, since decapsulation runs it again."""
        defined(type(self)).encrypt(key, label, out)

    def phase(self, key: PublicParts, secret: KeyMaterial, sent: Ciphertext, /) -> Poly | None:
        """floor(q/2) times the coded message, plus noise; or None, if the labels do not match."""
        return defined(type(self)).phase(key, secret, sent)

    def combine(
        self, key: PublicParts, first: KeyMaterial, second: KeyMaterial, /
    ) -> KeyMaterial | None:
        """The key that two keys make together."""
        return None

    def y_cols(self, setting: EncryptionSetting, /) -> int:
        """The columns of what `setup` publishes. Unless it is 0, `setup` is called."""
        return 0

    def setup(self, key: PublicParts, coins: bytes, /) -> SetupResult:
        """A setup of the scheme's own, from 32 secret, uniform bytes."""
        return defined(type(self)).setup(key, coins)

    def head(self, key: PublicParts, /) -> Matrix:
        """The start of a ciphertext's row."""
        return key.matrix

    def widest_row(self, setting: EncryptionSetting, /) -> int:
        """The most columns in the row of a part."""
        return setting.columns(self.blocks(setting))

    def columns(self, setting: EncryptionSetting, label: Label, /) -> Sequence[int]:
        """The columns of each part of a ciphertext for this label."""
        return [self.widest_row(setting)]

    def canonical(self, setting: EncryptionSetting, label: Label, /) -> Label:
        """The label that a ciphertext gets when this one is asked for."""
        return label

    def respelled(self, setting: EncryptionSetting, label: Label, /) -> Label:
        """The spelling that a ciphertext which already has this label must have."""
        return self.canonical(setting, label)

    def block_noise(self, setting: EncryptionSetting, /) -> SeededNoise:
        """By default near the setting's hiding_stddev for all the blocks."""
        return defined(type(self)).block_noise(setting)

    def key_noise(self, setting: EncryptionSetting, secret: KeyMaterial, /) -> float:
        """`noise`, for one key."""
        return self.noise(setting)

    def log2_failure(self, setting: EncryptionSetting, /) -> float:
        """log2 of a bound on the chance that decryption fails."""
        return _native.log2_failure(setting.ring.modulus, self.noise(setting))

    def lwe(self, setting: EncryptionSetting, /) -> LweProblem:
        """What must be hard. By default it is the problem under the trapdoor."""
        return defined(type(self)).lwe(setting)

    def trial(self, setting: EncryptionSetting, /) -> SchemeTrial:
        """Labels for a sweep to try. A scheme whose labels are fields needs this."""
        return defined(type(self)).trial(setting)


METHODS = [name for name, member in vars(CpaScheme).items() if callable(member) and name[0] != "_"]
PAPERS_NAMES = {
    "keygen": "extract",
    "key_gen": "extract",
    "decrypt": "phase",
    "target": "target_for",
}
Scheme = TypeVar("Scheme", bound=CpaScheme)


@dataclass
class Definition:
    cls: type[CpaScheme]
    facts: SchemeFacts
    methods: dict[str, object]  # The library looks here at each call.
    native: _native._Defined


definitions: dict[str, Definition] = {}
defining = threading.RLock()


def overridden(cls: type[CpaScheme]) -> list[str]:
    return [name for name in METHODS if getattr(cls, name) is not getattr(CpaScheme, name)]


def require_sound_names(cls: type[CpaScheme]) -> None:
    """A misnamed method would leave the default in its place."""
    if cls.__abstractmethods__:
        raise ParameterError(f"the scheme {cls.__name__} has no `noise`; give it that method")
    own = overridden(cls)
    for name in dir(cls):
        near = difflib.get_close_matches(name, METHODS, n=1, cutoff=0.88)
        meant = PAPERS_NAMES.get(name, near[0] if near else name)
        if meant != name and meant not in own and name[0] != "_":
            raise ParameterError(
                f"the scheme {cls.__name__} has `{name}`, which the library never calls; override "
                f"`{meant}`, or if it is a helper, name it `_{name}`"
            )
        if name in own and not callable(getattr(cls, name)):
            raise ParameterError(f"`{name}` of the scheme {cls.__name__} is no method; make it one")


def bound_methods(cls: type[CpaScheme]) -> dict[str, object]:
    """None stands for the library's default."""
    scheme = cls()
    return dict.fromkeys(METHODS) | {name: getattr(scheme, name) for name in overridden(cls)}


def adopt(cls: type[CpaScheme]) -> Definition:
    """Defines the scheme by this class as it now is, unless a later version does already."""
    if not (isinstance(cls, type) and issubclass(cls, CpaScheme)):
        raise TypeError(f"{cls!r:.60} is no scheme; give a class that derives from CpaScheme")
    facts = getattr(cls, "facts", None)
    if not isinstance(facts, SchemeFacts):
        raise ParameterError(f"the scheme {cls.__name__} needs `facts = SchemeFacts(...)`")
    with defining:
        known = definitions.get(facts.name)
        if known is None:
            require_sound_names(cls)
            methods = bound_methods(cls)
            known = Definition(cls, facts, methods, _native._Defined(facts, methods))
            definitions[facts.name] = known
            return known
        is_new = cls._made_at != known.cls._made_at
        # The classes that a function makes are variants side by side, and not corrections.
        is_version = cls.__name__ == known.cls.__name__ and "<locals>" not in cls.__qualname__
        if known.facts != facts or (is_new and not is_version):
            raise ParameterError(
                f"this process already has a scheme named {facts.name!r}, with another class or "
                "other facts; give this one a new name, or restart Python"
            )
        # A worker runs the top of the main script after its caller, but that corrects nothing.
        if cls._made_at >= known.cls._made_at or known.cls.__module__ == "__mp_main__":
            if is_new:
                require_sound_names(cls)
            # Each task brings a worker the methods anew, with the globals that they read.
            known.methods.update(bound_methods(cls))
            known.cls = cls
        return known


def define_scheme(cls: type[Scheme]) -> type[Scheme]:
    """Makes a scheme known to this process, so that its files can be loaded. It is a decorator.

    A later class of the same name and facts replaces it, as when a notebook's cell runs again.
    """
    if adopt(cls).cls._made_at != cls._made_at:
        raise StateError(
            f"a later class has replaced this {cls.__name__}; use that one, or give each its own "
            "name in `facts`"
        )
    return cls


def defined(cls: type[CpaScheme]) -> _native._Defined:
    return (definitions.get(cls.facts.name) or adopt(cls)).native


def class_of(scheme_id: int) -> type[CpaScheme]:
    return next(known.cls for known in list(definitions.values()) if known.native.id == scheme_id)
