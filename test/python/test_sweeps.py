import io
import math
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import postern as pn
from helpers import ROOT, TagIbe, run_python


def measure(row):
    if row.count("size") == 3:
        raise pn.ParameterError("three will not do")
    row.set("large", 2**80 + row.count("size"))
    row.set("real", row.real("rate") / 3)
    row.set("word", "='"[row.count("size") - 1] + row.text("mode"))
    row.set("drawn", row.time("ms", lambda: row.rng.bytes(1))[0] + 256 * row.rng.bytes(1)[0])


AXES = {"size": np.arange(1, 4), "rate": 0.1, "mode": (mode for mode in ["a b", "c"])}
SWEEP = pn.Sweep("toy", AXES, ["large", "real", "word", "drawn", "ms", "unset"], measure)


def test_rows_are_values_that_pandas_takes(capfd):
    rows = pn.run_sweep(SWEEP, threads=1, min_time=0)
    assert capfd.readouterr() == ("", "")
    first = {"size": 1, "mode": "a b", "large": 2**80 + 1, "real": 0.1 / 3, "unset": None}
    assert first.items() <= rows[0].items()
    assert (rows[-1]["status"], rows[-1]["reason"]) == ("impossible", "three will not do")
    table = pd.DataFrame(rows)
    assert (table["size"].dtype, table.ms.dtype, len(table)) == (np.int64, np.float64, 6)
    assert math.isnan(table.ms[5])


def test_a_seeded_point_follows_neither_its_shard_nor_its_runs():
    def drawn(**options):
        rows = pn.run_sweep(SWEEP, seed="--one", min_time=0, **options)
        return {row["point"]: row["drawn"] for row in rows}

    assert drawn(repeats=1) == drawn(repeats=5, shard=(0, 2)) | drawn(shard=(1, 2))
    assert len(set(drawn().values())) == 5


@pytest.mark.parametrize("out", ["rows.csv", "rows.jsonl"])
def test_a_resumed_sweep_gives_all_its_rows(out):
    first = pn.run_sweep(SWEEP, out=out, shard=(0, 2), min_time=0)
    with pytest.raises(pn.SystemError, match="resume=True"):
        pn.run_sweep(SWEEP, out=out)
    whole = pn.run_sweep(SWEEP, out=Path(out), resume=True, min_time=0)
    assert whole[::2] == first and len(whole) == 6
    assert pn.run_sweep(SWEEP, out=out, resume=True, shard=(1, 2)) == whole[1::2]
    Path(out).write_bytes(Path(out).read_bytes().replace(b"toy size", "toy\xa0\u200bsize".encode()))
    assert [row["ms"] for row in pn.run_sweep(SWEEP, out=out, resume=True)] == [
        row["ms"] for row in whole
    ]
    assert pn.run_sweep(SWEEP, out=f"empty-{out}", resume=True, shard=(6, 7)) == []
    assert pn.run_sweep(SWEEP, out=out, replace=True, min_time=0) != whole


@pytest.mark.parametrize("out", ["rows.csv", "rows.jsonl"])
@pytest.mark.parametrize(
    "text", ["3,5", "1,234", "1.2.3", "10 20", "1 2,5", "1 234,5", "512 512", "٣,٥"]
)
def test_text_changes_no_number(out, text):
    def measure(row):
        row.set("x", 1.234)
        row.set("shape", text)

    sweep = pn.Sweep("toy", {"n": [1, 2]}, ["x", "shape"], measure)
    fresh = pn.run_sweep(sweep, out=out)
    assert pn.run_sweep(sweep, out=out, resume=True) == fresh
    for source in (fresh, out):
        assert list(pn.plot_sweep(source, y="x").axes[0].lines[0].get_ydata()) == [1.234, 1.234]


def test_progress_is_told_and_shown(monkeypatch):
    heard = []
    pn.run_sweep(SWEEP, min_time=0, progress=lambda *told: heard.append(told))
    assert list(dict.fromkeys(heard)) == [(done, 6) for done in range(7)]
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    pn.run_sweep(SWEEP, min_time=0, progress=True)
    assert "\r[##########..........] 3/6\r" in sys.stderr.getvalue()


def test_a_row_serves_only_its_measure():
    kept = []
    pn.run_sweep(pn.Sweep("keep", {"n": 1}, [], lambda row: kept.extend([row, row.rng])))
    for use in (lambda: kept[0].count("n"), lambda: kept[1].bytes(1)):
        with pytest.raises(pn.StateError):
            use()


def test_a_mistake_ends_the_sweep():
    with pytest.raises(ZeroDivisionError):
        pn.run_sweep(pn.Sweep("toy", {"n": 1}, ["ms"], lambda row: row.time("ms", lambda: 1 / 0)))
    with pytest.raises(pn.Error, match="no column 'typo'"):
        pn.run_sweep(pn.Sweep("toy", {"n": 1}, [], lambda row: row.set("typo", 1)))
    with pytest.raises(pn.Error, match="100000 points"):
        pn.run_sweep(pn.Sweep("toy", {"n": range(10**15)}, [], print))
    with pytest.raises(TypeError, match="row.set"):
        pn.run_sweep(pn.Sweep("toy", {"n": 1}, ["y"], lambda row: {"y": 1}))
    with pytest.raises(pn.ParameterError, match="no shard"):
        pn.run_sweep(SWEEP, shard=(2, 2))
    with pytest.warns(UserWarning, match="no point could be measured.*power of two"):
        pn.run_sweep(pn.Sweep("toy", {"n": 3}, [], lambda row: pn.Ring(row.count("n"), 17)))
    with pytest.raises(pn.ParameterError, match="commas"):
        pn.Sweep("toy", {"mode": ["a,b"]}, [], print)


def test_a_scheme_is_swept_and_plotted():
    sweep = pn.encryption_sweep(TagIbe, {"security": [0, 40, 300]})
    rows = pn.run_sweep(sweep, threads=1, min_time=0, repeats=1, out="rows.csv")
    assert [row["status"] for row in rows] == ["ok", "ok", "impossible"]
    assert abs(rows[0]["log2_noise"] - rows[0]["log2_measured_noise"]) < 0.5
    for source in (rows, "rows.csv", [Path("rows.csv")], pd.DataFrame(rows)):
        (line,) = pn.plot_sweep(source, y="ciphertext_bytes").axes[0].lines
        assert line.get_xydata().tolist() == [
            [r["security"], r["ciphertext_bytes"]] for r in rows[:2]
        ]
    with pytest.raises(pn.ParameterError, match="no column 'typo'"):
        pn.plot_sweep(rows, y="typo")
    run_python("-m", "postern", "plot", "rows.csv", "--y", "n", "--out", "command.png")
    run_python(ROOT / "benchmark/plot_sweep.py", "rows.csv", "--y", "n", "--out", "script.png")
    assert Path("command.png").read_bytes() == Path("script.png").read_bytes()
