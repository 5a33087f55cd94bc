"""Grids, formats, resuming and shards. Nothing here depends on how long an operation takes."""

import contextlib
import csv
import io
import json
import os
import pty
import shutil
import signal
import subprocess
import unittest
from typing import Any

from harness import ENVIRONMENT, PROGRAM, TIMEOUT, CommandTest

SWEEP = "sweep --min-time 0 --repeats 1"
GRID = f"{SWEEP} --n 8,12,16 --bits 30 --base 2,8"  # Two of its six points are impossible.
TIMES = ("keygen_ms", "sign_ms", "online_ms", "batch_sign_ms", "verify_ms")


def json_rows(data: bytes) -> list[Any]:
    return [json.loads(line) for line in data.splitlines()]


def csv_rows(data: bytes) -> list[Any]:
    return list(csv.DictReader(io.StringIO(data.decode())))


def points(rows: list[Any]) -> list[str]:
    return [row["point"] for row in rows]


class SweepTest(CommandTest):
    def rows(self, line: str, **variables: str) -> list[Any]:
        return json_rows(self.postern(f"{line} --format jsonl", **variables).stdout)


class Rows(SweepTest):
    def test_one_row_for_each_point(self) -> None:
        rows = self.rows(f"{SWEEP} --n 512,1024 --bits 24,27 --base 2,8,64 --threads 1,2")
        self.assertEqual(
            [(row["n"], row["bits"], row["base"], row["threads"]) for row in rows],
            [
                (n, k, b, t)
                for n in (512, 1024)
                for k in (24, 27)
                for b in (2, 8, 64)
                for t in (1, 2)
            ],
        )
        version = self.postern("--version").stdout.decode()
        for row in rows:
            for name in (*TIMES, "stddev", "public_key_bytes", "signature_bytes"):
                self.assertGreater(row[name], 0)
            self.assertEqual(f"postern {row['version']} ({row['instruction_set']})\n", version)
            self.assertTrue(row["cpu"])

    def test_sizes_are_those_of_files(self) -> None:
        rows = self.rows(f"{SWEEP} --scheme GPV_128,gpv --n 8 --modulus 257x12289,2^24 --rank 1,2")
        self.assertEqual([row["scheme"] for row in rows], ["gpv-128"] + 4 * ["gpv"])
        self.postern("keygen --out key")
        self.postern("sign --key key.key key.pub")
        self.assertEqual(rows[0]["public_key_bytes"], len(self.files()["key.pub"]))
        size = len(self.files()["key.pub.sig"])
        self.assertAlmostEqual(rows[0]["signature_bytes"], size, delta=size / 100)

    def test_ranges(self) -> None:
        for flags, column, values in (
            ("--n 2..16 --bits 30", "n", [2, 4, 8, 16]),
            ("--n 2 --bits 20..22,30", "bits", [20, 21, 22, 30]),
            ("--n 2 --bits 20..30:4", "bits", [20, 24, 28]),
            ("--n 2 --bits 30 --base 2..2^6:x4,8,2^3", "base", [2, 8, 32]),
            ("--n 2 --bits 30 --primes 1..2", "modulus_bits", [30, 60]),
            ("--n 2 --bits 30 --trapdoor-stddev 1.5,3", "trapdoor_stddev", [1.5, 3]),
        ):
            self.assertEqual([row[column] for row in self.rows(f"{SWEEP} {flags}")], values)
        self.assertEqual([row["threads"] for row in self.rows(f"--threads 1..2 {SWEEP}")], [1, 2])

    def test_an_impossible_point_gets_its_reason_in_every_format(self) -> None:
        for rows in (self.rows(GRID), csv_rows(self.postern(f"{GRID} --format csv").stdout)):
            statuses = [row["status"] for row in rows]
            self.assertEqual(statuses, ["ok", "ok", "impossible", "impossible", "ok", "ok"])
            self.assertIn("power of two", rows[2]["reason"])
            self.assertEqual((int(rows[2]["n"]), bool(rows[2]["sign_ms"])), (12, False))
        _machine, header, *table = self.postern(GRID).stdout.decode().splitlines()
        self.assertLessEqual(set(TIMES), set(header.split()))
        self.assertEqual(len(table[0].split()), len(header.split()))
        self.assertEqual(["power of two" in line for line in table], [0, 0, 1, 1, 0, 0])

    def test_every_format_tells_the_points_apart(self) -> None:
        line = f"{SWEEP} --n 2 --bits 12 --drop 0,1 --construction computational,statistical"
        _machine, header, *lines = self.postern(line).stdout.decode().splitlines()
        table = [dict(zip(header.split(), row.split(), strict=True)) for row in lines]
        expected = [(drop, kind) for drop in (0, 1) for kind in ("computational", "statistical")]
        for rows in (table, self.rows(line), csv_rows(self.postern(f"{line} --format csv").stdout)):
            self.assertEqual([(int(row["drop"]), row["construction"]) for row in rows], expected)

    def test_csv_text_is_no_formula(self) -> None:
        line = f"{SWEEP} --n 2 --modulus=-7 --rank 0 --format csv"
        (row,) = csv_rows(self.postern(line).stdout)
        self.assertEqual((row["modulus"], row["reason"][:7]), ("'-7", "'--rank"))

    def test_bad_flags_stop_it_before_the_first_row(self) -> None:
        for flags, cause in {
            "--n 8,many --bits 20": "'many'",
            "--n 8 --bits 30..20": "rising range",
            "--n 8 --bits 20-30": "24..30",
            "--n 8 --bits 20..30:0": "rising range",
            "--n 0..8 --bits 20": "rising range",
            "--n 8 --bits 1..2^100": "100000 points",
            "--n 8 --bits 1..1000 --rank 1..1000": "100000 points",
            "--n 8": "--bits",
            "--scheme gpv-128,rsa": "'rsa'",
            "--scheme gpv-128 --base 2": "--base",
            "--shard 2/2": "2/2",
            "--shard 1": "0/4",
            "--shard auto": "mpirun",
            "--format xml": "jsonl",
            "--format table --resume": "table",
        }.items():
            with self.subTest(flags):
                self.refused(f"{SWEEP} {flags} --out rows.csv", cause)
        self.refused(f"{SWEEP} --resume", "--out")

    def test_progress_shows_on_a_terminal_only(self) -> None:
        self.assertEqual(self.postern(GRID).stderr, b"")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        sweep = self.start(f"{GRID} --out rows.csv", stderr=terminal)
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # How Linux ends a terminal.
            while piece := os.read(screen, 4096):
                shown += piece
        self.assertEqual(sweep.wait(), 0)
        self.assertRegex(shown, rb"\[#+\.+\] 5/6 gpv n=16[^\n]*\r\x1b\[K\Z")


class Resume(SweepTest):
    def test_after_a_cut_anywhere(self) -> None:
        for name, parse in (("rows.csv", csv_rows), ("rows.jsonl", json_rows)):
            line = f"{GRID} --out {name} --resume"
            self.postern(line)
            whole = self.files()[name]
            ends = [at + 1 for at, byte in enumerate(whole) if byte == ord("\n")]
            near_ends = {end + step for end in ends for step in (-3, -2, -1, 0, 1)}
            for cut in sorted(near_ends | set(range(0, len(whole), 61))):
                with self.subTest(name=name, cut=cut):
                    self.write(name, whole[:cut])
                    self.postern(line)
                    resumed = self.files()[name]
                    self.assertTrue(resumed.startswith(whole[: whole.rfind(b"\n", 0, cut + 1) + 1]))
                    self.assertEqual(
                        [(row["point"], row["status"]) for row in parse(resumed)],
                        [(row["point"], row["status"]) for row in parse(whole)],
                    )

    def test_after_a_kill(self) -> None:
        grid = "--n 8 --bits 20..40 --out rows.jsonl"
        sweep = self.start(f"sweep {grid} --min-time 0.05")
        self.wait_until(lambda: b"\n" in self.files().get("rows.jsonl", b""))
        sweep.send_signal(signal.SIGSTOP)  # Stopped, it cannot finish while the second one starts.
        self.assertIn(b"another sweep", self.postern(f"{SWEEP} {grid} --resume", 2).stderr)
        sweep.kill()
        sweep.wait()
        first = self.files()["rows.jsonl"].splitlines()[0]
        self.postern(f"{SWEEP} {grid} --resume")
        rows = json_rows(self.files()["rows.jsonl"])
        self.assertEqual([row["bits"] for row in rows], list(range(20, 41)))
        self.assertEqual(rows[0], json.loads(first))

    def test_after_a_spreadsheet(self) -> None:
        grid = f"{SWEEP} --n 8 --bits 130 --out rows.csv"
        self.postern(f"{grid} --base 2^60")
        (row,) = csv_rows(self.files()["rows.csv"])
        row = {"My note": "café; good"} | dict(reversed(row.items())) | {"base": "1,15292E+18"}
        row["point"] = row["point"].replace(" ", "\N{NO-BREAK SPACE}")
        for separator, encoding in ((";", "utf-8-sig"), ("\t", "utf-16"), (",", "cp1252")):
            with self.subTest(encoding):
                sheet = io.StringIO()
                csv.writer(sheet, delimiter=separator).writerows(
                    [["Results", ""], row, row.values(), [""] * len(row)]
                )
                self.write("rows.csv", sheet.getvalue().encode(encoding))
                self.postern(f"{grid} --base {2**60},2^61 --rank 1 --resume")
                text = self.files()["rows.csv"].decode(encoding if separator == "," else "utf-8")
                self.assertTrue(text.startswith(sheet.getvalue()))
                old, _blank, new = csv.DictReader(text.splitlines()[1:], delimiter=separator)
                self.assertEqual(old, row)
                self.assertEqual((new["base"], new["status"]), (str(2**61), "ok"))

    def test_after_a_windows_editor(self) -> None:
        self.postern(f"{GRID} --shard 0/2 --out rows.jsonl")
        text = self.files()["rows.jsonl"].decode()
        for encoding in ("utf-8-sig", "utf-16"):
            self.write("rows.jsonl", text.rstrip().replace("\n", "\r\n").encode(encoding))
            self.postern(f"{GRID} --out rows.jsonl --resume")
            rows = json_rows(self.files()["rows.jsonl"])
            self.assertEqual((rows[:3], len(rows)), (json_rows(text.encode()), 6))

    def test_other_files_are_left_alone(self) -> None:
        self.write("rows.csv", b"name,age\nAda,36\n")
        self.write("rows.jsonl", b'{"name": "Ada"}\n')
        self.write("edited.jsonl", b'{"scheme": "gpv", "point": "gpv", "status": "ok",}')
        self.refused(f"{GRID} --out edited.jsonl --resume", "line 1")
        self.refused(f"{GRID} --out rows.csv", "--resume")
        self.refused(f"{GRID} --out rows.csv --resume", "no CSV header")
        self.refused(f"{GRID} --out rows.jsonl --resume", "line 1")
        self.postern(f"{GRID} --out rows.csv --force")
        self.assertEqual(len(csv_rows(self.files()["rows.csv"])), 6)


class Shards(SweepTest):
    def test_shards_part_the_grid(self) -> None:
        whole = points(self.rows(GRID))
        for count in (4, 7):
            parts = [points(self.rows(f"{GRID} --shard {i}/{count}")) for i in range(count)]
            self.assertEqual(parts, [whole[i::count] for i in range(count)])

    def test_the_variables_of_launchers(self) -> None:
        srun = {"SLURM_PROCID": "1", "SLURM_NTASKS": "2"}
        array = {"SLURM_ARRAY_TASK_ID": "3", "SLURM_ARRAY_TASK_MIN": "1"}
        array["SLURM_ARRAY_TASK_COUNT"] = "3"
        mpi = {"OMPI_COMM_WORLD_RANK": "0", "OMPI_COMM_WORLD_SIZE": "3"}
        for variables, shard in (
            (srun, "1/2"),
            (array, "2/3"),
            (array | srun, "5/6"),
            (srun | mpi, "0/3"),
        ):
            self.assertEqual(
                points(self.rows(f"{GRID} --shard auto", **variables)),
                points(self.rows(f"{GRID} --shard {shard}")),
            )

    def mpirun(self, flags: str) -> bytes:
        local = "--host localhost:3 --mca plm isolated --mca oob_tcp_if_include lo --bind-to none"
        launcher = f"mpirun --allow-run-as-root --oversubscribe {local} -n 3"
        return subprocess.run(
            [*launcher.split(), PROGRAM, *f"{GRID} --shard auto {flags}".split()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            cwd=self.folder,
            env=ENVIRONMENT,
            timeout=TIMEOUT,
            check=True,
        ).stdout

    @unittest.skipUnless(shutil.which("orterun"), "Open MPI 4 is not installed")
    def test_under_mpirun(self) -> None:
        whole = points(self.rows(GRID))
        self.assertCountEqual(points(json_rows(self.mpirun("--format jsonl"))), whole)
        self.mpirun("--out rows.csv")
        first = self.files()
        self.assertEqual(
            {name: points(csv_rows(data)) for name, data in first.items()},
            {f"rows.{i}.csv": whole[i::3] for i in range(3)},
        )
        self.mpirun("--out rows.csv --resume")
        self.assertEqual(self.files(), first)


if __name__ == "__main__":
    unittest.main()
