"""The library's exceptions. Their messages name the value and the remedy."""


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
