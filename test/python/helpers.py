"""The manual's programs, schemes to test with, and a second interpreter."""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

import postern as pn

ROOT = Path(__file__).parents[2]
TIMEOUT = 300


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def tutorial_scheme():
    return next(block for block in python_blocks("docs/python.md") if "class Adaptive" in block)


def run_python(*words, status=0):
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True, timeout=TIMEOUT)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def run_program(source):
    Path("program.py").write_text(textwrap.dedent(source))
    return run_python("program.py")


def toy_params(scheme, **spec):
    return pn.EncryptionParams(scheme, security_bits=0, **spec)


class TagIbe(pn.CpaScheme):
    facts = pn.SchemeFacts("tag", keys="authority", tags=True)

    def blocks(self, setting):
        return 1

    def blocks_for(self, key, label):
        return [key.tagged_block(0, *label.unpack(str))]

    def noise(self, setting):
        return setting.dual_noise(setting.trapdoor.stddev, 1)

    def trial(self, setting):
        return pn.SchemeTrial([pn.Label.of("carol")], pn.Label.of("carol"))
