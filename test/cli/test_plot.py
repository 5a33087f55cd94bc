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
# As run_sweep leaves them after a spreadsheet, a deleted axis and a column that came later.
OWN_ROWS = b"""scheme;mode;log2_failure;note;point;status
toy;a b;-1,5;fine;toy Length=4 mode=a%20b threads=1;ok
toy;A b;-2,25;'3.10;toy Length=8 mode=A%20b threads=1;ok
scheme;mode;log2_failure;note;point;status;Length;size
toy;a b;-3;;toy Length=16 mode=a%20b threads=1;ok;16;7
"""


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
            (f"{ring} --precision standard,high", "n", ["default", "precision = high"]),
            ("--n 8 --modulus 1009,2003", "bits", ["default"]),
            ("--n 4,8 --bits 20 --construction statistical", "n", ["default"]),
        ):
            with self.subTest(flags):
                rows = self.read(self.postern(f"{SWEEP} {flags} --format csv").stdout)
                self.assertEqual(list(plot["curves_of"](rows, x)[0]), names)


class OtherSweeps(PlotTest):
    def test_the_labels_give_the_axes(self) -> None:
        rows = self.read(OWN_ROWS)
        self.assertEqual(plot["default_x"](rows), "length")
        self.assertEqual(plot["default_columns"](rows), ["log2_failure", "size"])
        self.assertEqual([plot["number"](row, "log2_failure") for row in rows][:2], [-1.5, -2.25])
        curves, title = plot["curves_of"](rows, "length")
        self.assertEqual(list(curves), ["mode = a b", "mode = A b"])
        self.assertEqual(title, "toy, threads = 1")

    def test_a_searched_ring_is_no_axis(self) -> None:
        line = f"{SWEEP} --scheme hibe --depth 1,2 --security 0 --format jsonl"
        rows = self.read(self.postern(line).stdout)
        self.assertEqual(plot["default_x"](rows), "depth")
        self.assertEqual(list(plot["curves_of"](rows, "depth")[0]), ["default"])
        self.assertLessEqual({"modulus_bits", "setup_ms"}, set(plot["default_columns"](rows)))

    def test_the_default_axis_keeps_every_row(self) -> None:
        for flags, x in (
            ("--scheme ibe,ntru-ibe-128", "threads"),
            ("--n 64 --bits 20 --bottom-stddev 20,30", "bottom_stddev"),
        ):
            rows = self.read(self.postern(f"{SWEEP} {flags} --format csv").stdout)
            self.assertEqual(plot["default_x"](rows), x)

    def test_a_constant_of_the_ring_gets_no_panel(self) -> None:
        line = f"{SWEEP} --scheme ibe --n 256 --bits 40,44 --format csv"
        columns = plot["default_columns"](self.read(self.postern(line).stdout))
        self.assertEqual({"primes", "rank", "drop", "base"} & set(columns), set())
        self.assertLessEqual({"modulus_bits", "setup_ms"}, set(columns))
        rows = self.read(b"rank,point,status\n3,toy n=4 threads=1,ok\n")
        self.assertEqual(plot["default_columns"](rows), ["rank"])

    def test_a_name_like_that_of_a_signature(self) -> None:
        for name, columns in (
            ("gpv-mine", ["own_ms"]),
            ("gpv", ["own_ms"]),
            ("bliss-9", ["sign_ms", "own_ms"]),
            ("ring-scheme", ["sign_ms", "own_ms"]),
        ):
            with self.subTest(name):
                row = ["ok", f"{name} n=4 threads=1", *["1.5"] * len(columns)]
                rows = self.read(sheet_of([["status", "point", *columns], row]).encode())
                self.assertEqual(plot["default_columns"](rows), columns)

    def test_it_knows_every_built_in_signature(self) -> None:
        usage = self.postern("sweep --help").stdout.decode()
        listed = usage.partition("--scheme NAME")[2].partition("kem-128")[0]
        names = listed.replace(",", " ").split()
        self.assertIn("bliss-1", names)
        self.assertEqual([name for name in names if not plot["SIGNATURE"].fullmatch(name)], [])


class Drawing(PlotTest):
    def python(self) -> str:
        def has_matplotlib(python: str) -> bool:
            probe = [python, "-c", "import matplotlib"]
            return (
                Path(python).exists() and not subprocess.run(probe, capture_output=True).returncode
            )

        # Debian's matplotlib belongs to the system's Python.
        python = next(filter(has_matplotlib, (sys.executable, "/usr/bin/python3")), None)
        if python is None:
            self.skipTest("matplotlib is not installed")
        return python

    def test_a_sweep_of_ones_own(self) -> None:
        self.write("rows.csv", OWN_ROWS)
        line = [self.python(), "-B", str(SCRIPT), "rows.csv", "--out", "plot.svg"]
        subprocess.run(line, check=True, cwd=self.folder, timeout=TIMEOUT)
        for words in ("log2_failure", "\N{MINUS SIGN}2", "size", "mode = A b"):
            self.assertIn(words, self.files()["plot.svg"].decode())

    def test_a_picture(self) -> None:
        python = self.python()
        picture = self.folder / "plot.svg"
        line = [python, "-B", SCRIPT, *SAMPLES.glob("rows.*"), "--y", "Sign ms", "--out", picture]
        subprocess.run(line, check=True, timeout=TIMEOUT)
        for words in ("Signing (ms)", "bliss-1", "drop = 1"):
            self.assertIn(words, picture.read_text())
        again = subprocess.run(line, capture_output=True, timeout=TIMEOUT)
        self.assertEqual((again.returncode, b"--force" in again.stderr), (2, True))


if __name__ == "__main__":
    unittest.main()
