"""Lattice trapdoors, Gaussian preimages, signatures and encryption. See docs/python.md."""

import typing as _typing

from . import _display, _pickling, _protocols
from ._errors import DecryptionError as DecryptionError
from ._errors import Error as Error
from ._errors import FormatError as FormatError
from ._errors import ParameterError as ParameterError
from ._errors import StateError as StateError
from ._errors import SystemError as SystemError
from ._files import from_bytes as from_bytes
from ._files import load as load
from ._native import *  # noqa: F403
from ._native import _version
from ._plots import plot_sweep as plot_sweep
from ._records import Clause as Clause
from ._records import CpaCiphertext as CpaCiphertext
from ._records import Formula as Formula
from ._records import KeyMaterial as KeyMaterial
from ._records import LweEstimate as LweEstimate
from ._records import LweProblem as LweProblem
from ._records import NamedSet as NamedSet
from ._records import SchemeFacts as SchemeFacts
from ._records import SchemeOption as SchemeOption
from ._records import SchemeTrial as SchemeTrial
from ._records import SecurityEstimate as SecurityEstimate
from ._records import SetupResult as SetupResult
from ._records import SisProblem as SisProblem
from ._records import SizeEstimate as SizeEstimate
from ._records import WireWidths as WireWidths
from ._scheme import CpaScheme as CpaScheme
from ._scheme import define_scheme as define_scheme
from ._sweeps import Sweep as Sweep
from ._sweeps import encryption_sweep as encryption_sweep
from ._sweeps import run_sweep as run_sweep

__version__: str = _version

_display.install()
_pickling.install()
_protocols.install()

if not _typing.TYPE_CHECKING:
    # A star must not hide Python's own SystemError.
    __all__ = [name for name in dir() if name[0] != "_" and name != "SystemError"]
