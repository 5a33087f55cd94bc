#!/usr/bin/env python3
"""Plots the rows of `postern sweep`, from CSV or JSON Lines. Needs matplotlib.

Example:
  postern sweep --n 512,1024 --bits 27 --base 2..256 --out rows.csv
  benchmark/plot_sweep.py rows.csv --x base --out bases.png
"""

import argparse
import csv
import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path

Row = dict[str, str]

INPUTS = ("n", "bits", "primes", "base", "rank", "trapdoor_stddev", "threads")
MACHINE = ("cpu", "instruction_set", "version")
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


def read_rows(path: Path) -> list[Row]:
    """The measured rows, also of a file that a spreadsheet saved or a running sweep is writing."""
    data = path.read_bytes()
    utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    lines = data.decode("utf-16" if utf16 else "utf-8-sig", errors="replace").splitlines()
    header = next((line for line in lines if "sign_ms" in line), None)
    if header is None:
        raise ValueError(f"{path} holds no rows; give the csv or jsonl output of postern sweep")
    rows: list[Row]
    if header.lstrip().startswith("{"):
        whole = [json.loads(line) for line in lines if line.rstrip().endswith("}")]
        rows = [{k: "" if v is None else str(v) for k, v in row.items()} for row in whole]
    else:
        cells = csv.reader([header, *lines], delimiter=max(",;\t", key=header.count))
        names = next(cells)
        rows = [dict(zip(names, values, strict=False)) for values in cells]
    return [row for row in rows if row.get("status") == "ok"]


def number(row: Row, column: str) -> float:
    try:
        return float(row[column].replace(",", "."))
    except (KeyError, ValueError):
        raise ValueError(f"{column!r} is no column of numbers; choose one such as base") from None


def distinct(rows: list[Row], column: str) -> int:
    return len({row.get(column) for row in rows})


def label(row: Row, columns: list[str]) -> str:
    parts = [
        f"{name} = {number(row, name):.5g}" if name in INPUTS else row[name] for name in columns
    ]
    return ", ".join(parts).replace("$", r"\$")  # matplotlib reads $...$ as a formula.


def plot(rows: list[Row], x: str, columns: list[str], out: Path) -> None:
    """One panel for each column, and one curve for each setting of the other inputs."""
    from matplotlib.figure import Figure

    others = [name for name in ("scheme", *INPUTS, *MACHINE) if name != x and name in rows[0]]
    varying = [name for name in others if distinct(rows, name) > 1]
    curves: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        curves[label(row, varying)].append(row)

    across = min(len(columns), 4 if len(columns) > 6 else 3)
    down = -(-len(columns) // across)
    figure = Figure(figsize=(max(3.6 * across, 7), 3 * down + 1), layout="constrained")
    for position, column in enumerate(columns, 1):
        axes = figure.add_subplot(down, across, position)
        for index, (name, curve) in enumerate(curves.items()):
            values = defaultdict(list)
            for row in curve:
                if row.get(column) != "":
                    values[number(row, x)].append(number(row, column))
            xs = sorted(values)
            ys = [statistics.median(values[value]) for value in xs]
            axes.plot(xs, ys, marker="os^Dv"[index % 5], markersize=4, label=name)
        axes.set(title=TITLES.get(column, column), xlabel=x)
        axes.grid(alpha=0.3)
        ticks = sorted({number(row, x) for row in rows})
        if x in ("n", "base"):
            axes.set_xscale("log", base=2)
        elif len(ticks) <= 8:
            axes.set_xticks(ticks)
        if axes.dataLim.y1 > 30 * axes.dataLim.y0:
            axes.set_yscale("log")
        else:
            axes.set_ylim(0, 1.08 * axes.dataLim.y1)
    figure.suptitle(label(rows[0], [n for n in others if n not in varying]), size=10, wrap=True)
    if varying:
        legend = figure.axes[0].get_legend_handles_labels()
        figure.legend(*legend, loc="outside lower center", ncols=across, frameon=False)
    figure.savefig(out, dpi=110)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, help="rows, such as those of all shards")
    parser.add_argument("--x", help="the horizontal axis (default: the input with the most values)")
    parser.add_argument("--y", default=",".join(TITLES), help="columns, one panel for each")
    parser.add_argument("--out", type=Path, required=True, help="a .png, .svg or .pdf file")
    parser.add_argument("--force", action="store_true", help="replace the picture if it exists")
    options = parser.parse_args()
    try:
        if options.out.exists() and not options.force:
            raise ValueError(f"{options.out} already exists; choose another name, or give --force")
        rows = [row for path in options.files for row in read_rows(path)]
        if not rows:
            raise ValueError("no point was measured; see the rows' reason column")
        x = options.x or max(INPUTS, key=lambda name: distinct(rows, name))
        plot(rows, x, options.y.split(","), options.out)
    except ImportError:
        problem = "matplotlib is missing; install python3-matplotlib"
    except (OSError, ValueError, csv.Error) as error:
        problem = str(error)
    else:
        return 0
    print(f"plot_sweep: {problem}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
