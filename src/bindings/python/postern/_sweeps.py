"""Sweeps, whose rows are dictionaries. docs/sweeps.md describes the grid, the rows and the file."""

import contextlib
import numbers
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias

from . import _native
from ._errors import FormatError, ParameterError, SystemError
from ._files import FilePath
from ._native import SweepRow, TrapdoorParams
from ._scheme import CpaScheme

Row: TypeAlias = dict[str, Any]
# Each axis has one value, several, or a list as the command takes it, such as "24..30:3".
Axes: TypeAlias = Mapping[str, object]
Progress: TypeAlias = Callable[[int, int], object]
MOST_POINTS = 100_000


def spelled(value: object) -> str:
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if not isinstance(value, str) or "," in value:
        raise ParameterError(
            f"{value!r:.60} is no value of an axis; give numbers, or text without commas"
        )
    return value


def listed(values: object) -> str:
    if isinstance(values, str):
        return values
    several = values if isinstance(values, Iterable) else [values]
    # One past the limit is enough to be refused.
    return ",".join(
        spelled(value) for value, _ in zip(several, range(MOST_POINTS + 1), strict=False)
    )


@dataclass(frozen=True)
class Sweep:
    """An experiment. `measure` gets each point of the grid of `axes`, and sets the `columns`.

    A ParameterError in it marks the point as impossible, and most other errors end the sweep.
    """

    name: str
    axes: Axes
    columns: Sequence[str]
    measure: Callable[[SweepRow], object]

    def __post_init__(self) -> None:
        if isinstance(self.columns, str):
            raise TypeError(f"the columns are a list; write [{self.columns!r}]")
        # A generator could be read only once.
        object.__setattr__(self, "axes", {name: listed(row) for name, row in self.axes.items()})


def measure_encryption(make: Callable[[], _native._EncryptionSweep], row: SweepRow) -> None:
    make().measure(row)


def native_encryption_sweep(*spec: Any) -> _native._EncryptionSweep:
    return _native._EncryptionSweep(*spec)


def encryption_sweep(
    scheme: str | type[CpaScheme],
    axes: Axes | None = None,
    *,
    attributes: Sequence[str] = (),
    security_bits: int = 128,
    trapdoor_params: TrapdoorParams | None = None,
    options: Mapping[str, int] | None = None,
    degree: int | None = None,
    family: Literal["gadget", "ntru"] = "gadget",
    elliptic: bool = False,
) -> Sweep:
    """The parameters, noise, times and sizes of any scheme. The keywords are EncryptionParams's.

    The axes may be security, degree, attribute_count and each of the scheme's options.
    """
    lists = [(name, listed(values)) for name, values in (axes or {}).items()]
    spec = (
        attributes,
        security_bits,
        trapdoor_params,
        dict(options or {}),
        degree,
        family,
        elliptic,
    )
    make = partial(native_encryption_sweep, scheme, lists, *spec)
    sweep = make()
    return Sweep(sweep.name, dict(sweep.axes), sweep.columns, partial(measure_encryption, make))


class ProgressBar:
    """One line on standard error, which is rewritten as points finish."""

    WIDTH = 20

    def __init__(self) -> None:
        self.line = ""

    def __call__(self, done: int, total: int) -> None:
        filled = "#" * (self.WIDTH * done // max(total, 1))
        line = f"[{filled:.<{self.WIDTH}}] {done}/{total}"
        if line != self.line:
            self.line = line
            print("\r" + line, end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self.line:
            print(file=sys.stderr)


def is_watched() -> bool:
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


def measured(sweep: Sweep, words: list[str], progress: Progress) -> list[Row]:
    # Ctrl-C is heard when Python code runs, so this is called even if nothing is shown.
    def tell(done: int, total: int) -> None:
        progress(done, total)

    def measure(row: SweepRow) -> None:
        result = sweep.measure(row)
        if isinstance(result, dict) and result.keys() & sweep.columns:
            raise TypeError("nothing reads what `measure` returns; call row.set for each column")

    axes = [(name, listed(values)) for name, values in sweep.axes.items()]
    columns, rows = _native._measure_sweep(sweep.name, axes, sweep.columns, measure, words, tell)
    return [dict(zip(columns, cells, strict=True)) for cells in rows]


def cell_value(text: str) -> str | float | None:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    # CSV has a ' before what a spreadsheet would take for a formula or a number.
    return re.sub(r"^'(?=\s*([=+@-]|[\d.,eE+ -]*[., ][\d.,eE+ -]*$))", "", text) or None


def with_earlier_rows(
    sweep: Sweep, points: list[Row], new: list[Row], out: Path, any_threads: bool
) -> list[Row]:
    """For each point, the row that has just been measured, or else the last one in the file."""
    if len(new) == len(points):
        return new
    from .plot import read_rows

    def key(row: Row) -> frozenset[str]:
        words = re.findall("[!-~]+", row.get("point", ""))  # Editors leave other blanks.
        return frozenset(
            word for word in words if not (any_threads and word.startswith("threads="))
        )

    try:
        earlier = {key(row): row for row in read_rows(out)}
    except ValueError as error:
        raise FormatError(str(error)) from None
    rows = {key(row): row for row in new}
    for point in points:
        if key(point) in rows:
            continue
        if key(point) not in earlier:
            raise FormatError(f"{str(out)!r} has lost the row of {point['point']}; resume it again")
        cells = {name: cell_value(earlier[key(point)].get(name.lower(), "")) for name in point}
        own = {name: point[name] for name in ("scheme", *sweep.axes)}
        rows[key(point)] = cells | own | {"status": "ok"}
    return [rows[key(point)] for point in points]


def run_sweep(
    sweep: Sweep,
    *,
    threads: int | Iterable[int] | None = None,
    repeats: int | None = None,
    min_time: float | None = None,
    seed: str | None = None,
    shard: tuple[int, int] | None = None,
    out: FilePath | None = None,
    resume: bool = False,
    replace: bool = False,
    progress: bool | Progress | None = None,
) -> list[Row]:
    """Measures every point, and returns rows that pandas.DataFrame and plot_sweep take.

    Each row goes at once to `out`, a .csv or .jsonl file. With `resume`, the points that it has are
    read and not measured. The shard (i, n) is part i of n, from 0. A terminal or a notebook shows
    a bar, unless `progress` is False, or a function of the finished and the total points.
    """
    if shard is not None and not 0 <= shard[0] < shard[1]:
        raise ParameterError(f"there is no shard {shard}; give (i, n) with 0 <= i < n")
    if empty := [name for name, values in sweep.axes.items() if not values]:
        raise ParameterError(f"the axis {empty[0]!r} has no values; give it some")
    grid = [] if threads is None else [f"--threads={listed(threads)}"]
    grid += [] if shard is None else [f"--shard={shard[0]}/{shard[1]}"]
    path = None if out is None else Path(os.fsdecode(out)).absolute()
    flags = {"repeats": repeats, "min-time": min_time, "seed": seed, "out": path}
    words = grid + [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    words += ["--resume"] * resume + ["--force"] * replace
    if resume and path is None:
        raise ParameterError("there is no file to resume; give `out`")
    if "\0" in str(path):
        raise ParameterError("no file can have that name; give `out` a path with no NUL")
    # Path.is_file would raise an error that quotes all of a name that is too long.
    if path is not None and os.path.isfile(path) and not (resume or replace):  # noqa: PTH113
        raise SystemError(f"{str(path)!r} already exists; give resume=True, or replace=True")

    def unheard(*_: object) -> None:
        pass

    bar = ProgressBar()
    if not callable(progress):
        progress = bar if (is_watched() if progress is None else progress) else unheard
    try:
        rows = measured(sweep, words, progress)
    finally:
        bar.close()
    if resume and path is not None:
        points = measured(Sweep(sweep.name, sweep.axes, sweep.columns, unheard), grid, unheard)
        rows = with_earlier_rows(sweep, points, rows, path, any_threads=threads is None)
    if rows and all(row["status"] != "ok" for row in rows):
        warnings.warn(f"no point could be measured: {rows[0]['reason']!r}", stacklevel=2)
    return rows
