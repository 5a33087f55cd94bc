"""The library's exceptions. Their messages name the value and the remedy."""

import re


class Error(Exception):
    """The base of every exception that postern raises."""

    __module__ = "postern"


class ParameterError(Error, ValueError):
    """An impossible parameter, or operands that do not belong together."""

    __module__ = "postern"


class OutOfRangeError(ParameterError, IndexError):
    """An index or a slice outside a matrix."""


class FormatError(Error):
    """Stored data that is truncated, damaged, of the wrong kind or too new."""

    __module__ = "postern"


class StateError(Error):
    """An object used after it was spent, or where it does not belong."""

    __module__ = "postern"


class SystemError(Error, OSError):
    """A failure of the file system, the operating system or OpenSSL."""

    __module__ = "postern"


class OutOfMemoryError(Error, MemoryError):
    """The system refused memory."""


class DecryptionError(Error):
    """A ciphertext that this key cannot open: it is for someone else, or was changed."""

    __module__ = "postern"


def wrong_type(value: object, role: str, signature: str) -> str:
    """The message for a value that a function of this signature, with one argument, refuses."""
    wanted = re.sub(r"(\w+\.)+", "", signature.partition(": ")[2].rpartition(") ->")[0])
    wanted = wanted.removesuffix(", /")
    given = type(value).__name__
    if isinstance(value, list | tuple):
        given += " of " + ", ".join(dict.fromkeys(type(item).__name__ for item in value))
    hint = "; a[0, 0] is the Poly in a matrix" * (given == "Matrix" and "Poly" in wanted)
    return f"{role} must be {wanted}, not {given}{hint}"
