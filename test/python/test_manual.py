"""The programs of docs/python.md and of the README, and the notebook."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

import postern as pn
from helpers import ROOT, TIMEOUT, python_blocks, run_program, run_python, tutorial_scheme

BLOCKS = python_blocks("docs/python.md")


def test_the_first_program_runs_and_is_typed():
    assert "<ShortMatrix rows=" in run_program(BLOCKS[0]).stdout
    Path("wrong.py").write_text("import postern\npostern.TrapdoorParams(8, family='ntrue')\n")
    Path("arrays.py").write_text(
        f"{BLOCKS[1]}\nfor row in pn.Matrix(ring, e):\n    print(np.linalg.norm(row.centred()))\n"
    )
    files = "program.py", "arrays.py", "wrong.py"
    said = run_python("-m", "mypy", "--strict", *files, status=1).stdout
    assert "Found 1 error in 1 file" in said and "ntrue" in said


def test_the_other_programs_run():
    *in_order, on_a_cluster = BLOCKS[1:]
    run_program("\n".join([*python_blocks("README.md"), *in_order]))
    assert Path("rows.png").read_bytes().startswith(b"\x89PNG")
    assert "Client(" in on_a_cluster
    run_program(on_a_cluster)


def test_the_tutorials_scheme_is_short():
    assert len(tutorial_scheme().splitlines()) <= 60


def test_the_notebook_shows_progress_and_ends_with_a_plot():
    notebook = nbformat.read(ROOT / "examples/scheme_to_plot.ipynb", as_version=4)
    NotebookClient(notebook, timeout=TIMEOUT).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("6/6" in output.get("text", "") for output in outputs)
    assert "image/png" in outputs[-1]["data"]


def test_every_public_name_has_a_docstring():
    names = [name for name in dir(pn) if name[0] != "_" and callable(getattr(pn, name))]
    assert len(names) > 100
    for name in names:
        lines = (getattr(pn, name).__doc__ or "").splitlines()
        assert [line for line in lines if line and not line.startswith(f"{name}(")], name
