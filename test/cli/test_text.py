"""How the command reads its words and files of text, and shows text that came from users."""

import json
import unittest
from pathlib import Path
from typing import Any

from harness import CommandTest

VECTORS = sorted((Path(__file__).parent.parent / "data" / "fiat_shamir").glob("*.json"))
VERDICTS = b"valid\ninvalid\ninvalid\ninvalid\n"


class Words(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("note", b"Meet at dawn.")

    def test_an_empty_value_takes_no_other_word(self) -> None:
        self.postern("keygen --out k")
        self.postern("sign --key k.key --context= note")
        self.postern("verify --key k.pub note")
        self.refused("sign --key k.key --context= note --force=", "force")
        self.refused("sample --n= --bits 20", "--n: ''")
        self.refused("sample --kind=", "does not take '--kind='")

    def test_values_arrive_as_they_were_typed(self) -> None:
        self.postern("keygen --scheme ibe-128 --out i")
        for value in ("[[aabb]]", "[a,b]", "[]", "{}", "%%", "++", "--out=", "YQ==", '"a\\tb"'):
            for joint in " =":
                self.postern(f"encrypt --key i.pub --identity{joint}'{value}' note --force")
                facts = json.loads(self.postern("inspect note.enc --json").stdout)
                self.assertEqual(facts["identity"], value)

    def test_operands_arrive_as_they_were_typed(self) -> None:
        for name in ("[[aabb]]", "[a,b]", "++", "a=", "sign", "sign.txt"):
            self.refused(f"inspect '{name}'", f"cannot read '{name}'")
        self.refused("inspect -- --json=", "cannot read '--json='")

    def test_help_keeps_the_lines_of_its_examples(self) -> None:
        text = self.postern("check-vectors --help").stdout
        self.assertRegex(text, rb'\n   "cases": .*"c": \[\.\.\.\]}}\]}\n')

    def test_hidden_characters_are_shown_as_escapes(self) -> None:
        self.postern("keygen --scheme ibe-128 --out i")
        self.postern("extract --key i.key --identity eve\u202e\x9b --out eve")
        for line, shown in {
            "inspect eve": rb"eve\xe2\x80\xae\xc2\x9b",
            "inspect eve --json": rb"eve\u202e\u009b",
            "convert eve --to json --out -": rb"eve\u202e\u009b",
        }.items():
            self.assertIn(shown, self.postern(line).stdout)
        self.refused("inspect lost\udc9b\u200f", r"'lost\x9b\xe2\x80\x8f'")


class Targets(CommandTest):
    def test_targets_as_people_save_them(self) -> None:
        big = 10**30 + 7
        text = f'[[1, -1]]\n\n# Flat.\n[1002.0, "3"]\n{{"u": [[{big}, "{big}"]]}}\n'
        for saved in (
            text.encode(),
            text.rstrip().replace("\n", "\r\n").encode("utf-8-sig"),
            text.replace("\n", "\r").encode(),
            f"\ufeff{text}".encode("utf-16-le"),
            f"\ufeff{text}".encode("utf-16-be"),
        ):
            output = self.postern("sample --n 2 --modulus 1000 --targets -", 0, saved).stdout
            targets = [json.loads(line)["u"] for line in output.splitlines()[1:]]
            self.assertEqual(targets, [[[1, 999]], [[2, 3]], [[7, 7]]])

    def test_bad_targets(self) -> None:
        for text, cause in {
            b"[[1, 2]]\n[[1, 2, 3]]": "line 2: an array has 3 entries",
            b"[[1, 2], [3, 4]]": "2 polynomials",
            b"[[1, 2.5]]": "'2.5'",
            b"[[1, 1e30]]": "'1e30'",
            b"[[1, null]]": "'null'",
            b"[[1, [2]]]": "give an integer",
            b"[[1, 2]": "whole JSON value",
            b"[1, 2]\r\n\r\n[1; 2]": "not valid JSON at line 3, column 3",
            b'{"u": [1, 2], "u": [3, 4]}': "line 1: it has a field 'u' that appears twice",
            "[1, 2]".encode("utf-16-be"): "UTF-16 without a byte-order mark",
            b"[" * 100000: "whole JSON value",
            b"{}": "not an array",
            b"\n": "no target",
            bytes(100): "not text",
        }.items():
            with self.subTest(cause):
                self.refused("sample --n 2 --bits 20 --targets - --out new", cause, text)


class CheckVectors(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.vectors: dict[str, Any] = json.loads(VECTORS[1].read_text())
        self.valid = self.vectors["cases"][0]

    def check(self, status: int = 0) -> bytes:
        return self.postern("check-vectors -", status, json.dumps(self.vectors).encode()).stdout

    def test_verdicts_come_from_the_verifier(self) -> None:
        for path in VECTORS:
            self.assertEqual(self.postern(f"check-vectors '{path}'").stdout, VERDICTS, path.name)
        self.valid["valid"] = False
        self.assertEqual(self.check(1), VERDICTS)
        for case in self.vectors["cases"]:
            del case["valid"]
        self.assertEqual(self.check(), VERDICTS)

    def test_values_that_cannot_be_held_are_invalid(self) -> None:
        del self.valid["valid"]
        z1 = self.valid["signature"]["z1"]
        for changed in (
            z1[1:],
            [*z1, 0],
            *([z1[0] + extra, *z1[1:]] for extra in (12289, 2**16, 2**32, 2**64, 0.5)),
        ):
            self.valid["signature"]["z1"] = changed
            self.assertEqual(self.check(), b"invalid\n" * 4)
        self.valid["signature"]["z1"] = z1
        self.vectors["public_key"]["a"][0] += 12289
        self.assertEqual(self.check(), b"invalid\n" * 4)

    def test_integers_in_other_spellings_are_never_invalid(self) -> None:
        z1 = self.valid["signature"]["z1"]
        for spell in (float, str):
            self.valid["signature"]["z1"] = [spell(value) for value in z1]
            self.assertEqual(self.check(), VERDICTS)
        for first in (f"{z1[0]:e}", hex(z1[0]), None, True, [z1[0]]):
            self.valid["signature"]["z1"] = [first, *z1[1:]]
            text = json.dumps(self.vectors).encode()
            self.refused("check-vectors -", "case 1, signature, z1 holds", text)

    def test_an_expectation_is_never_skipped(self) -> None:
        for mark in (0, 1, "False", "no", None, [False]):
            self.valid["valid"] = mark
            text = json.dumps(self.vectors).encode()
            self.refused("check-vectors -", "case 1, valid is neither true nor false", text)

    def test_a_file_as_an_editor_saves_it(self) -> None:
        text = f"```json\n// bliss-1\n{json.dumps(self.vectors, indent=2)}\n```\n"
        self.write("saved.json", text.replace("\n", "\r\n").encode("utf-16"))
        self.assertEqual(self.postern("check-vectors saved.json").stdout, VERDICTS)

    def test_bad_files(self) -> None:
        text = json.dumps(self.vectors)
        for broken, cause in (
            ("", "stops before the end of its JSON"),
            (text[:-9], "stops before the end of its JSON"),
            ('```\n{\n"set": "bliss-1"\n"cases": []}\n```', "not valid JSON at line 4"),
            (text.replace('"valid"', '"valid": false, "valid"'), "case 1 has a field 'valid' that"),
            ("[]", "no text named 'set'"),
            (text.replace('"bliss-1"', '"rsa"'), "'rsa'"),
            (text.replace('"z2"', '"z3"'), "case 1, signature has no array named 'z2'"),
            (text.replace('"message": "', '"message": "f'), "hexadecimal"),
        ):
            self.refused("check-vectors -", cause, broken.encode())


if __name__ == "__main__":
    unittest.main()
