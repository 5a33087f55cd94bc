"""Draws rows by the code of `postern plot`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from ._errors import Error, ParameterError, SystemError
from ._files import FilePath

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@runtime_checkable
class Frame(Protocol):
    def to_dict(self, *arguments: Any, **keywords: Any) -> Any: ...


def plot_sweep(
    rows: FilePath | Iterable[FilePath | Mapping[str, object]] | Frame,
    *,
    x: str | None = None,
    y: str | Sequence[str] | None = None,
) -> Figure:
    """A figure of run_sweep's rows, or their DataFrame, or files. It needs the extra `plot`.

    It has one panel for each column in `y`, and one curve for each setting of the axes but `x`.
    """
    from . import plot

    try:
        if isinstance(rows, Frame):
            rows = list(rows.to_dict("records"))
        texts, values = [], []
        for item in [rows] if isinstance(rows, str | os.PathLike) else rows:
            if isinstance(item, Mapping):
                values.append(plot.row_of_values(item))
            else:
                texts += plot.read_rows(Path(item))
        texts += plot.measured(values)
        return plot.figure_of(texts, x, [y] if isinstance(y, str) else y)
    except ImportError:
        raise Error(plot.NO_MATPLOTLIB) from None
    except OSError as error:
        raise SystemError(plot.cause_of(error)) from None
    except ValueError as error:
        raise ParameterError(str(error)) from None
