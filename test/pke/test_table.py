"""A built-in scheme is one public header and one line in the table, and nothing else names it."""

import re
import unittest
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "src"
HEADERS = SOURCE / "pke/include/postern/pke"
TABLE = HEADERS / "scheme_table.hpp"
SCHEMES = re.findall(r"^  (\w+),", TABLE.read_text(), re.MULTILINE)
NAME = re.compile(r'(?:\.name = |\.sets = \{\{)"(.+?)"')


def header_of(scheme):
    return HEADERS / "schemes" / f"{scheme}.hpp"


class Table(unittest.TestCase):
    def test_lists_every_header(self):
        self.assertGreaterEqual(len(SCHEMES), 5)
        self.assertEqual(set(map(header_of, SCHEMES)), set((HEADERS / "schemes").iterdir()))

    def test_no_scheme_uses_anything_private(self):
        for scheme in SCHEMES:
            text = header_of(scheme).read_text()
            self.assertNotRegex(text, r'detail|Internal|#include "(?!postern/)', scheme)

    def test_no_other_file_names_a_scheme(self):
        names = set(SCHEMES)
        for scheme in SCHEMES:
            names |= set(NAME.findall(header_of(scheme).read_text()))
        self.assertLessEqual({"kem-128", "ibe-128", "tag-ibe", "cp-abe"}, names)
        any_name = re.compile("|".join(rf"\b{re.escape(name)}\b" for name in names), re.IGNORECASE)
        for path in SOURCE.rglob("*"):
            if path.is_file() and path != TABLE and path.parent.name != "schemes":
                self.assertEqual(any_name.findall(path.read_text()), [], path)


if __name__ == "__main__":
    unittest.main()
