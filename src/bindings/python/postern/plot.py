#!/usr/bin/env python3
"""Plots the rows of `postern sweep` or run_sweep, from CSV or JSON Lines. Needs matplotlib.

Example:
  postern sweep --n 512,1024 --bits 27 --base 2..256 --out rows.csv
  postern plot rows.csv --x base --out bases.png
"""

# It imports nothing of the package, since benchmark/plot_sweep.py is a link to it.
from __future__ import annotations

import argparse
import csv
import io
import json
import math
import re
import statistics
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Row = dict[str, str]
NO_MATPLOTLIB = "matplotlib is missing; install it with pip, or install python3-matplotlib"

# The numeric axes of the built-in signatures. Any other sweep has those that its labels name.
INPUTS = ("n", "bits", "primes", "modulus", "base", "rank", "drop", "trapdoor_stddev", "threads")
# These have a column only where they were chosen, so their labels tell.
CHOICES = ("family", "elliptic", "bottom_stddev", "g_sampler", "precision")
MACHINE = ("cpu", "instruction_set", "version")
WORDS = ("scheme", "construction", *MACHINE)
# As a spreadsheet saves it in CSV. A blank stands only before a group of three digits.
NUMBER = re.compile(r"-?[0-9]([0-9.,]|\s[0-9]{3}(?![0-9]))*([eE][-+]?[0-9]+)?")
# In 1,234 and 1.234 the mark may part thousands.
DOUBTFUL = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
# By their whole names, since a user's sweep may be called gpv-mine.
SIGNATURE = re.compile(
    r"gpv(-(approx-)?(128|256))?|glp-[12]|bliss-(b-)?[0-4]|ring-tesla-(1|2|chopra)"
    r"|ntru-(128|256)|falcon-(512|1024)"
)
# A scheme's name, or the start of one that runs into the next file's first heading.
SCHEME = re.compile(rf"{SIGNATURE.pattern}|[gbrnf][-a-z\d]*scheme")
# The signatures' own columns of real numbers, which alone show the file's decimal mark.
REAL = re.compile(
    "(keygen|sign|online|batch_sign|verify)_ms|(trapdoor_|bottom_)?stddev"
    "|(key_recovery|forgery|security)_bits"
)
TITLES = {
    "keygen_ms": "Key generation (ms)",
    "sign_ms": "Signing (ms)",
    "online_ms": "Online signing (ms)",
    "batch_sign_ms": "Signing in a batch (ms each)",
    "verify_ms": "Verification (ms)",
    "stddev": "Preimage width",
    "public_key_bytes": "Public key (bytes)",
    "signature_bytes": "Signature (bytes)",
}


def quoted(path: object) -> str:
    """A long name may be a secret key that stands where a path was meant."""
    name = str(path)
    return repr(name if len(name) <= 200 else name[:16] + "...")


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{quoted(error.filename)}: {error.strerror}"
    return str(error)


def column_name(heading: str) -> str:
    return re.sub("[- ]", "_", heading.strip().lower())


def label_values(row: Row) -> dict[str, str]:
    pairs = re.findall(r"(\w+)=([!-~]+)", row.get("point", ""))
    return {name.lower(): value for name, value in pairs}


def is_signature(row: Row) -> bool:
    """Whether it is of a built-in signature. Only those rows may have lost their labels."""
    chosen = label_values(row)
    if not chosen:
        return True
    return (
        bool(SIGNATURE.fullmatch(row["point"].split()[0].lower()))
        and set(chosen) <= {*INPUTS, *CHOICES, "construction"}
        and any(row[name] for name in row if name in TITLES or REAL.fullmatch(name))
    )


def axes_of(rows: list[Row]) -> list[str]:
    if all(map(is_signature, rows)):
        return ["construction", *CHOICES, *INPUTS]
    return list(dict.fromkeys(name for row in rows for name in label_values(row)))


def csv_rows(text: str) -> list[Row]:
    """Titles are passed over, and in files that were joined each header governs its own rows."""
    lines = io.StringIO(text, newline="").readlines()
    rows: list[Row] = []
    names: list[str] = []
    separator = ","

    def record(start: int, separator: str) -> tuple[list[str], int]:
        rest = (lines[at] for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
        return next(reader), reader.line_num

    at = 0
    while at < len(lines):
        for candidate in ",;\t|":
            cells, length = record(at, candidate)
            header = [column_name(cell) for cell in cells]
            is_row = "ok" in cells or "impossible" in cells  # Whatever its other text says.
            is_row &= any("threads=" in cell for cell in cells)
            if "status" in header and not {"point", *TITLES}.isdisjoint(header) and not is_row:
                if header.count("status") > 1:
                    raise ValueError(f"line {at + 1} has two columns named status; rename your own")
                if names and any(map(SCHEME.fullmatch, cells)):
                    raise ValueError(f"line {at + 1} holds a row and then a header; break it there")
                names, separator = header, candidate
                break
        else:
            cells, length = record(at, separator) if names else ([], 1)
            if any(cell.count(separator) >= len(names) - 1 and "\n" in cell for cell in cells):
                raise ValueError(f"line {at + 1} opens a quote that swallows rows; close it")
            # Of two columns with one name the first counts, since the other is a user's copy.
            rows.append({})
            for name, cell in zip(names, cells, strict=False):
                rows[-1].setdefault(name, cell.strip())
        at += length
    if not names:
        raise ValueError("it holds no rows; give the csv or jsonl output of postern sweep")
    return rows


def row_of_values(values: Mapping[str, object]) -> Row:
    """JSON has null where a row has no value, and pandas NaN."""
    return {
        name.lower(): "" if value is None or value != value else str(value)
        for name, value in values.items()
    }


def json_rows(lines: list[str]) -> list[Row]:
    rows = []
    for at, line in enumerate(lines, 1):
        cut = at == len(lines) and "}" not in line
        if not line or line.startswith(("#", "//", "```")) or cut:
            continue
        try:
            rows.append(row_of_values(json.loads(re.sub(r"}\s*(//[^\"]*|/\*.*\*/)$", "}", line))))
        except (AttributeError, ValueError):
            raise ValueError(f"line {at} is not a row in JSON Lines; mend it") from None
    return rows


def with_plain_numbers(rows: list[Row]) -> list[Row]:
    """With a decimal point and no marks between thousands, wherever the file leaves no doubt."""
    cells = [
        (row, name, re.sub(r"\s", "", text))
        for row in rows
        for name, text in row.items()
        if name not in WORDS and NUMBER.fullmatch(text)
    ]

    def decimal_mark(text: str) -> str:
        marks = re.findall("[.,]", text)
        return marks[-1] if marks and marks.count(marks[-1]) == 1 else ""

    any_column = not all(map(is_signature, rows))
    reals = [text for _, name, text in cells if any_column or REAL.fullmatch(name)]
    sure = {decimal_mark(text) for text in reals if not DOUBTFUL.fullmatch(text)} - {""}
    for row, name, text in cells:
        mark = decimal_mark(text)
        if DOUBTFUL.fullmatch(text):
            if len(sure) > 1 or (not sure and mark == ","):
                row[name] = f"{text}, whose mark may part thousands or decimals"
                continue
            mark = next(iter(sure), mark)
        row[name] = "".join(c for c in text if c == mark or c not in ".,").replace(",", ".")
    return rows


def read_rows(path: Path) -> list[Row]:
    """The measured rows, also of a file that a spreadsheet saved or a running sweep is writing."""
    data = path.read_bytes()
    utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    text = data.decode("utf-16" if utf16 else "utf-8-sig", errors="replace")
    text = text.replace("\ufeff", "")  # Joined files keep their marks.
    lines = [line.strip() for line in io.StringIO(text.rstrip(), newline="")]
    try:
        is_json = any(line.startswith("{") and '"status":' in line for line in lines)
        rows = json_rows(lines) if is_json else with_plain_numbers(finished(csv_rows(text)))
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    return measured(rows)


def finished(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.get("status", "").lower() == "ok"]


def measured(rows: list[Row]) -> list[Row]:
    # A label has the axes whose columns were deleted, and all the digits that a spreadsheet rounds.
    return [row if is_signature(row) else row | label_values(row) for row in finished(rows)]


def number(row: Row, column: str) -> float:
    try:
        value = float(row[column])
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{column} has {row[column]!r}; mend it, or choose a column of numbers")
    return value


def has_numbers(rows: list[Row], column: str) -> bool:
    """Whether some row has a value there, and each value is a number."""
    try:
        return bool([number(row, column) for row in rows if row.get(column)])
    except ValueError:
        return False


def setting(row: Row, name: str) -> str:
    """What was chosen. It comes from the label where it can, since spreadsheets round numbers."""
    chosen = label_values(row)
    if not is_signature(row) and name not in MACHINE:
        word = row["point"].split()[0] if name == "scheme" else chosen.get(name, "")
        return unquote(word, errors="backslashreplace")
    if name in WORDS:
        text = row.get(name, "").strip()
        return text if name == "cpu" else text.lower()
    if name in chosen or name in CHOICES:
        return chosen.get(name, "")
    # Unless they were chosen, these two follow from the others.
    if (chosen and name in ("modulus", "trapdoor_stddev")) or not row.get(name):
        return ""
    return row[name] if name == "modulus" else f"{number(row, name):.12g}"


def distinct(rows: list[Row], name: str) -> int:
    return len({setting(row, name) for row in rows})


def label(row: Row, names: list[str]) -> str:
    settings = [(name, setting(row, name)) for name in names]
    parts = [text if name in WORDS else f"{name} = {text}" for name, text in settings if text]
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in ", ".join(parts))
    return shown.replace("$", r"\$")  # matplotlib reads $...$ as a formula.


def parameters(rows: list[Row], x: str) -> list[str]:
    """All but x. The modulus changes with n and bits, so it counts only where nothing else does."""
    names = [name for name in ("scheme", *axes_of(rows), *MACHINE) if name != x]
    if not all(map(is_signature, rows)):
        return names
    if x == "modulus":
        return [name for name in names if name != "bits"]
    others = [name for name in names if name != "modulus"]
    points = {(row.get(x), label(row, others), setting(row, "modulus")) for row in rows}
    return others if len(points) == len({point[:2] for point in points}) else names


def curves_of(rows: list[Row], x: str) -> tuple[dict[str, list[Row]], str]:
    """The rows by the name of their curve, and a title with what they all share."""
    others = parameters(rows, x)
    varying = [name for name in others if distinct(rows, name) > 1]
    curves: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        curves[label(row, varying) or "default"].append(row)
    return curves, label(rows[0], [name for name in others if name not in varying])


def default_x(rows: list[Row]) -> str:
    """The numeric axis with the most values. One that some rows lack must at least vary."""
    if all(map(is_signature, rows)):
        names = [name for name in (*INPUTS, "bottom_stddev") if name != "modulus"]
        axes = [name for name in names if all(row.get(name) for row in rows)]
    else:
        axes = [name for name in axes_of(rows) if has_numbers(rows, name)]
        varies = [name for name in axes if len({row.get(name, "") for row in rows} - {""}) > 1]
        axes = [name for name in axes if name in varies or all(row.get(name) for row in rows)]
    return max(axes, key=lambda name: distinct(rows, name), default="n")


def default_columns(rows: list[Row]) -> list[str]:
    if all(map(is_signature, rows)):
        return [name for name in TITLES if any(row.get(name) for row in rows)] or ["sign_ms"]
    others = {"scheme", *axes_of(rows), *MACHINE, ""}
    if any(row.get("encapsulate_ms") for row in rows):
        # These rows also state their ring, which is a result only where a search varied it.
        others |= {name for name in INPUTS if len({row.get(name, "") for row in rows} - {""}) < 2}
    names = dict.fromkeys(name for row in rows for name in row if name not in others)
    columns = [name for name in names if has_numbers(rows, name)]
    if not columns:
        raise ValueError("no column holds only numbers; mend one, or name it with --y")
    return columns


def draw(rows: list[Row], x: str, columns: list[str]) -> Figure:
    """One panel for each column, and one curve for each setting of the other parameters."""
    from matplotlib.figure import Figure

    for column in (x, *columns):
        if not any(column in row for row in rows):
            names = [name for name in rows[0] if has_numbers(rows, name)]
            raise ValueError(f"the rows have no column {column!r}; choose one such as {names}")
    lacking = sum(not row.get(x) for row in rows)
    rows = [row for row in rows if row.get(x)]
    if not rows:
        raise ValueError(f"no row has a value for {x}; choose another --x")
    if lacking:
        print(f"plot_sweep: left out {lacking} of the rows, which have no {x}", file=sys.stderr)
    curves, title = curves_of(rows, x)

    across = min(len(columns), 4 if len(columns) > 6 else 3)
    down = -(-len(columns) // across)
    width = max(3.6 * across, 7)
    # The legend has a strip of its own, since matplotlib 3.6 makes no room for a figure's.
    entries = max(1, int(width / (0.6 + 0.08 * max(map(len, curves)))))
    heights = [3.0] * down + [0.25 * math.ceil(len(curves) / entries)]
    figure = Figure(figsize=(width, sum(heights) + 0.8), layout="constrained")
    grid = figure.add_gridspec(down + 1, across, height_ratios=heights)
    for position, column in enumerate(columns):
        axes = figure.add_subplot(grid[divmod(position, across)])
        for index, (name, curve) in enumerate(curves.items()):
            values = defaultdict(list)
            for row in curve:
                if row.get(column):
                    values[number(row, x)].append(number(row, column))
            xs = sorted(values)
            ys = [statistics.median(values[value]) for value in xs]
            axes.plot(xs, ys, marker="os^Dv"[index % 5], markersize=4, label=name)
        titled = all(name in TITLES for name in columns)  # Or none, so that they look alike.
        axes.set(title=TITLES[column] if titled else column, xlabel=x)
        axes.grid(alpha=0.3)
        ticks = sorted({number(row, x) for row in rows})
        if x in ("n", "base") and ticks[0] > 0:
            axes.set_xscale("log", base=2)
        elif len(ticks) <= 8:
            axes.set_xticks(ticks)
        if axes.dataLim.y1 > 30 * axes.dataLim.y0 > 0:
            axes.set_yscale("log")
        elif axes.dataLim.y0 >= 0 and axes.dataLim.y1 > 0:
            axes.set_ylim(0, 1.08 * axes.dataLim.y1)
    figure.suptitle(title, size=10, wrap=True)
    if len(curves) > 1:
        legend = figure.axes[0].get_legend_handles_labels()
        strip = figure.add_subplot(grid[down, :])
        strip.set_axis_off()
        strip.legend(*legend, loc="center", ncols=entries, frameon=False)
    return figure


def figure_of(rows: list[Row], x: str | None, columns: Sequence[str] | None) -> Figure:
    if not rows:
        raise ValueError("no point was measured; see the rows' reason column")
    names = [column_name(name) for name in columns or default_columns(rows)]
    return draw(rows, column_name(x or default_x(rows)), names)


def main(words: Sequence[str] | None = None, program: str = "plot_sweep") -> int:
    parser = argparse.ArgumentParser(
        program, description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, help="rows, such as those of all shards")
    parser.add_argument("--x", help="the horizontal axis (default: the input with the most values)")
    parser.add_argument("--y", help="columns, one panel for each (default: the main ones)")
    parser.add_argument("--out", type=Path, required=True, help="a .png, .svg or .pdf file")
    parser.add_argument("--force", action="store_true", help="replace the picture if it exists")
    options = parser.parse_args(words)
    try:
        if not options.out.suffix:
            raise ValueError(
                f"{quoted(options.out)} names no kind of picture; add .png, .svg or .pdf"
            )
        if options.out.exists() and not options.force:
            raise ValueError(f"{options.out} already exists; choose another name, or give --force")
        rows = [row for path in options.files for row in read_rows(path)]
        figure = figure_of(rows, options.x, options.y.split(",") if options.y else None)
        figure.savefig(options.out, dpi=110)
    except ImportError:
        problem = NO_MATPLOTLIB
    except (OSError, ValueError) as error:
        problem = cause_of(error)
    else:
        return 0
    print(f"{program}: {problem}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
