"""Reads the files of C++ and of the command, in any of their three forms."""

import io
import os
from typing import IO, Any, TypeAlias, TypeVar, overload

from . import _native
from ._errors import SystemError

Storable: TypeAlias = (
    _native.Matrix
    | _native.ShortMatrix
    | _native.TrapdoorParams
    | _native.Trapdoor
    | _native.BlockPublicMatrix
    | _native.BlockTrapdoor
    | _native.SigningKey
    | _native.VerifyingKey
    | _native.Signature
    | _native.FiatShamirSigningKey
    | _native.FiatShamirVerifyingKey
    | _native.FiatShamirSignature
    | _native.EncryptionParams
    | _native.EncryptionKey
    | _native.DecryptionKey
    | _native.MasterKey
    | _native.Ciphertext
)
Data: TypeAlias = bytes | bytearray | memoryview | str
HashField: TypeAlias = Data | int | Storable
FilePath: TypeAlias = str | os.PathLike[str]
Kind = TypeVar("Kind", bound=Storable)


@overload
def load(path: FilePath, kind: type[Kind]) -> Kind: ...
@overload
def load(path: FilePath, kind: None = None) -> Any: ...
def load(path: FilePath, kind: Any = None) -> Any:
    """What the file holds. Raises FormatError if it is damaged, or is not of that `kind`."""
    return _native._StoredObject.from_file(path).decode(kind)


@overload
def from_bytes(data: Data, kind: type[Kind]) -> Kind: ...
@overload
def from_bytes(data: Data, kind: None = None) -> Any: ...
def from_bytes(data: Data, kind: Any = None) -> Any:
    """The same as `load`, for the result of `to_bytes`."""
    return _native._StoredObject.from_bytes(data).decode(kind)


def write_some(sink: IO[bytes], data: bytes) -> int:
    """How much the sink took. A raw file may take only a part, or none. Others need not count."""
    count = sink.write(data)
    if isinstance(sink, io.RawIOBase):
        return count or 0
    # It may wrap a raw file, or count something else, so to write the rest could repeat bytes.
    if type(count) is int and count < len(data):
        raise SystemError(f"the sink took {count} of {len(data)} bytes; give one that takes all")
    return len(data)
