"""Runs the program named by the variable POSTERN, each test in an empty folder."""

import os
import shlex
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROGRAM = str(Path(os.environ.get("POSTERN", "build/bin/postern")).resolve())
TIMEOUT = 120
# The tests may themselves run under a launcher.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("SLURM_", "OMPI_", "POSTERN_"))
} | {"OMP_NUM_THREADS": "1", "OMP_WAIT_POLICY": "passive"}

Result = subprocess.CompletedProcess[bytes]


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def postern(self, line: str, status: int = 0, stdin: bytes = b"", **variables: str) -> Result:
        result = subprocess.run(
            [PROGRAM, *shlex.split(line)],
            input=stdin,
            capture_output=True,
            cwd=self.folder,
            env=ENVIRONMENT | variables,
            timeout=TIMEOUT,
        )
        self.assertEqual(result.returncode, status, f"postern {line}: {result.stderr!r}")
        return result

    def refused(self, line: str, cause: str, stdin: bytes = b"", **variables: str) -> None:
        """Expects status 2, one line with the cause and a remedy, and no file changed."""
        before = self.files()
        result = self.postern(line, 2, stdin, **variables)
        self.assertRegex(result.stderr.decode(), r"\Apostern: [^\x00-\x1f]+; [^\x00-\x1f]+\n\Z")
        self.assertIn(cause, result.stderr.decode())
        self.assertEqual(result.stdout, b"")
        self.assertEqual(self.files(), before)

    def start(self, line: str, **streams: Any) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [PROGRAM, *shlex.split(line)], cwd=self.folder, env=ENVIRONMENT, **streams
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def write(self, name: str, contents: bytes) -> None:
        (self.folder / name).write_bytes(contents)
