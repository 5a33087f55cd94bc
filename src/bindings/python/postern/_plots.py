"""Draws rows by the code of `postern plot`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ._errors import Error, ParameterError, SystemError
from ._files import FilePath

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot_sweep(
    rows: FilePath | Iterable[Mapping[str, object]],
    *,
    x: str | None = None,
    y: str | Sequence[str] | None = None,
) -> Figure:
    """A figure of run_sweep's rows, or of a file of them. It needs the extra `plot`.

    It has one panel for each column in `y`, and one curve for each setting of the axes but `x`.
    """
    from . import plot

    try:
        if isinstance(rows, str | os.PathLike):
            texts = plot.read_rows(Path(rows))
        else:
            texts = plot.measured([plot.row_of_values(row) for row in rows])
        return plot.figure_of(texts, x, [y] if isinstance(y, str) else y)
    except ImportError:
        raise Error(plot.NO_MATPLOTLIB) from None
    except OSError as error:
        raise SystemError(str(error)) from None
    except ValueError as error:
        raise ParameterError(str(error)) from None
