"""benchmark/plot_sweep.py, on rows that the command writes and on their spreadsheet forms."""

import runpy
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

from harness import TIMEOUT, CommandTest
from test_sweep import SWEEP, csv_rows
from test_sweep_file import SAMPLES, cells_of, sheet_of

SCRIPT = Path(__file__).parents[2] / "benchmark" / "plot_sweep.py"
plot = runpy.run_path(str(SCRIPT))


class PlotTest(CommandTest):
    def read(self, data: bytes) -> list[Any]:
        self.write("rows", data)
        return plot["read_rows"](self.folder / "rows")

    def column(self, data: bytes, name: str = "sign_ms") -> list[float]:
        return [plot["number"](row, name) for row in self.read(data)]


class Reading(PlotTest):
    def test_every_form_gives_the_same_numbers(self) -> None:
        data = (SAMPLES / "rows.csv").read_bytes()
        text, table = data.decode(), cells_of(data.decode())
        times = [float(row["sign_ms"]) for row in csv_rows(data) if row["status"] == "ok"]
        commas = [[cell.replace(".", ",") for cell in row] for row in table]
        words = [name.replace("_", " ").title() for name in table[0]]
        for name, saved in {
            "plain": data,
            "capitals": text.upper().encode(),
            "words": sheet_of([words, *table[1:]]).encode(),
            "spaces": text.replace(",", ", ").encode(),
            "title": b"About sign_ms\n\n" + data,
            "notes": sheet_of([["a\nb, c", *row] for row in table]).encode(),
            "commas": sheet_of(commas, ";", "\r\n").encode("utf-8-sig"),
            "utf-16": sheet_of(table, "\t", "\r").encode("utf-16"),
            "joined": (
                sheet_of(table[:3]) + sheet_of([r[::-1] for r in table[:1] + table[3:]], "|")
            ).encode(),
            "cut": data + b"gpv,8,20",
        }.items():
            with self.subTest(name):
                self.assertEqual(self.column(saved), times)

    def test_json_lines(self) -> None:
        row = b'{"sign_ms": 1.234, "status": "ok"}\n'
        self.assertEqual(self.column(b"# {note}\n" + row + row + row[:20]), [1.234, 1.234])
        self.assertEqual(self.column(row.rstrip() + b" // noisy"), [1.234])
        with self.assertRaisesRegex(ValueError, "line 1"):
            self.read(row[:20] + b"\n" + row)

    def test_thousands_are_no_decimals(self) -> None:
        for cells, value in {"1,234;0.5": 1234, "1,234;0,5": 1.234, "1.234,5;": 1234.5}.items():
            self.assertEqual(self.column(f"status;sign_ms;stddev\nok;{cells}".encode()), [value])
        self.assertEqual(self.column(b'status,sign_ms,cores\nok,1.234,"0,1"'), [1.234])

    def test_what_is_ambiguous_is_refused(self) -> None:
        for saved, cause in {
            b"status;sign_ms\nok;1,234": "thousands or decimals",
            b"status,sign_ms\nok,nan": "'nan'",
            b'status,sign_ms\n"note\nok,1\n': "line 2 opens a quote",
            b"status,Status,sign_ms\n": "two columns",
            b"scheme,status,sign_ms\ngpv,oscheme,status,sign_ms\n": "line 2 holds a row",
            b"name,age\n": "no rows",
        }.items():
            with self.subTest(cause), self.assertRaisesRegex(ValueError, cause):
                self.column(saved)


class Curves(PlotTest):
    def test_each_setting_has_its_own(self) -> None:
        ring = "--n 8 --bits 20"
        for flags, x, names in (
            (f"{ring} --base 2,4 --drop 0,1", "base", ["drop = 0", "drop = 1"]),
            (
                f"{ring} --construction computational,statistical",
                "n",
                ["computational", "statistical"],
            ),
            (
                f"{ring} --trapdoor-stddev 2,2.000001",
                "n",
                ["trapdoor_stddev = 2", "trapdoor_stddev = 2.000001"],
            ),
            ("--n 8 --modulus 1009,1013 --base 2,4", "base", ["modulus = 1009", "modulus = 1013"]),
            ("--n 8 --modulus 1009,2003", "bits", ["default"]),
            ("--n 4,8 --bits 20 --construction statistical", "n", ["default"]),
        ):
            with self.subTest(flags):
                rows = self.read(self.postern(f"{SWEEP} {flags} --format csv").stdout)
                self.assertEqual(list(plot["curves_of"](rows, x)[0]), names)


class Drawing(PlotTest):
    def test_a_picture(self) -> None:
        def has_matplotlib(python: str) -> bool:
            probe = [python, "-c", "import matplotlib"]
            return (
                Path(python).exists() and not subprocess.run(probe, capture_output=True).returncode
            )

        # Debian's matplotlib belongs to the system's Python.
        python = next(filter(has_matplotlib, (sys.executable, "/usr/bin/python3")), None)
        if python is None:
            self.skipTest("matplotlib is not installed")
        picture = self.folder / "plot.svg"
        line = [python, "-B", SCRIPT, *SAMPLES.glob("rows.*"), "--y", "Sign ms", "--out", picture]
        subprocess.run(line, check=True, timeout=TIMEOUT)
        for words in ("Signing (ms)", "bliss-1", "drop = 1"):
            self.assertIn(words, picture.read_text())
        again = subprocess.run(line, capture_output=True, timeout=TIMEOUT)
        self.assertEqual((again.returncode, b"--force" in again.stderr), (2, True))


if __name__ == "__main__":
    unittest.main()
