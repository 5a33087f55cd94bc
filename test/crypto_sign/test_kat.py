"""Tests the KAT files and the program that writes them: test_kat.py POSTERN-KAT [SET...]"""

import hashlib
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM, *SETS = sys.argv[1:]
PINS = Path(__file__).with_name("kat.sha256").read_text().splitlines()
HEX = "((?:[0-9A-F]{2})+)"
RECORD = re.compile(
    rf"count = (\d+)\nseed = {HEX}\nmlen = (\d+)\nmsg = {HEX}\n"
    rf"pk = {HEX}\nsk = {HEX}\nsmlen = (\d+)\nsm = {HEX}"
)
# The KAT files of every submission to NIST start with these seeds and messages.
NIST_INPUTS = [
    (
        "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479"
        "D09D86DC9ABCFDE7056A8C266F9EF97ED08541DBD2E1FFA1",
        "D81C4D8D734FCBFBEADE3D3F8A039FAA2A2C9957E835AD55B22E75BF57BB556AC8",
    ),
    (
        "64335BF29E5DE62842C941766BA129B0643B5E7121CA26CF"
        "C190EC7DC3543830557FDD5C03CF123A456D48EFEA43C868",
        "225D5CE2CEAC61930A07503FB59F7C2F936A3E075481DA3CA299A80F8C5DF9223A",
    ),
]


class Kat(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_kat(self, *arguments):
        command = [Path(PROGRAM).resolve(), *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def test_files_have_their_pinned_digests(self):
        result = self.run_kat(*SETS)
        self.assertEqual(result.returncode, 0, result.stderr)
        found = [
            f"{hashlib.sha256((self.folder / path).read_bytes()).hexdigest()}  {path}"
            for path in result.stdout.split()
        ]
        wanted = [pin for pin in PINS if "all" in SETS or Path(pin.split()[1]).parent.name in SETS]
        self.assertTrue(found)
        self.assertCountEqual(found, wanted)

    def test_a_file_has_the_layout_and_inputs_of_nist(self):
        self.assertEqual(self.run_kat("BLISS_B_1").stdout, "bliss-b-1/PQCsignKAT_1185.rsp\n")
        text = (self.folder / "bliss-b-1/PQCsignKAT_1185.rsp").read_text()
        title, *records, end = text.split("\n\n")
        self.assertEqual((title, len(records), end), ("# bliss-b-1", 100, ""))
        for index, record in enumerate(records):
            count, seed, mlen, msg, pk, sk, smlen, sm = RECORD.fullmatch(record).groups()
            self.assertEqual((int(count), int(mlen)), (index, 33 * (index + 1)))
            sizes = [len(value) // 2 for value in (seed, msg, pk, sk, sm)]
            self.assertEqual(sizes, [48, int(mlen), 896, 1185, int(smlen)])
            self.assertTrue(sk.endswith(pk + "09"))
            self.assertEqual(sm[4 + 2 * int(sm[2:4] + sm[:2], 16) :], msg)
            if index < len(NIST_INPUTS):
                self.assertEqual((seed, msg[:66]), NIST_INPUTS[index])

    def test_a_wrong_name_is_refused_before_any_work(self):
        result = self.run_kat("bliss-1", "bliss-9")
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "no signature set 'bliss-9'; choose all, or from glp-1, ")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_an_existing_file_is_kept(self):
        path = self.folder / "bliss-1/PQCsignKAT_1185.rsp"
        path.parent.mkdir()
        path.write_text("mine")
        self.assertEqual(self.run_kat("bliss-1").returncode, 2)
        self.assertEqual(path.read_text(), "mine")

    def test_usage(self):
        self.assertEqual(self.run_kat().returncode, 2)
        self.assertRegex(self.run_kat("--help").stdout, "(?s)^Usage: .*gpv-128")


unittest.main(argv=sys.argv[:1])
