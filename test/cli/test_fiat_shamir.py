"""GLP, BLISS and Ring-TESLA through every command that takes them."""

import json
import unittest
from pathlib import Path
from typing import Any

from harness import CommandTest

VECTORS = sorted((Path(__file__).parent.parent / "data" / "fiat_shamir").glob("*.json"))
VERDICTS = b"valid\ninvalid\ninvalid\ninvalid\n"


class Keys(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("note", b"Meet at dawn.")

    def test_every_set_signs_in_every_form(self) -> None:
        self.assertEqual(len(VECTORS), 15)
        for name in (path.stem for path in VECTORS):
            with self.subTest(name):
                self.postern(
                    f"keygen --scheme {name.upper()} --out k --format text --force --insecure"
                )
                self.postern("sign --key k.key note --context mail --force")
                self.postern("convert note.sig --to json --out sig.json --force")
                self.postern(
                    "verify --key k.pub note --signature sig.json --context mail --insecure"
                )
                self.postern("verify --key k.pub note --insecure", 1)
                back = self.postern("convert sig.json --to binary").stdout
                self.assertEqual(back, self.files()["note.sig"])
                self.assertEqual(
                    json.loads(self.postern("inspect k.key --json").stdout)["scheme"], name
                )

    def test_keygen_warns_of_each_family(self) -> None:
        for name, warning in {
            "glp-1": "insecure, at about 41 bits",
            "bliss-b-4": "88 bits, and published side-channel attacks",
            "ring-tesla-chopra": "has about 131 bits, and Ring-TESLA's security proof is flawed",
        }.items():
            self.assertIn(
                warning,
                self.postern(f"keygen --scheme {name} --out {name} --insecure").stderr.decode(),
            )

    def test_another_scheme_is_refused_by_name(self) -> None:
        for name in ("gpv-128", "glp-1", "bliss-1", "bliss-b-1"):
            self.postern(f"keygen --scheme {name} --out {name} --insecure")
            self.postern(f"sign --key {name}.key note --out {name}.sig")
        for key, signature in (
            ("gpv-128", "glp-1"),
            ("glp-1", "gpv-128"),
            ("bliss-1", "glp-1"),
            ("bliss-1", "bliss-b-1"),
        ):
            self.refused(
                f"verify --key {key}.pub note --signature {signature}.sig --insecure",
                f"{signature} signature",
            )
        self.refused("sign --key glp-1.pub note", "glp-1 verifying-key")
        self.refused("keygen --scheme bliss-1 --n 256 --out k", "--n cannot change")

    def test_sweep_mixes_families(self) -> None:
        names = ["glp-1", "gpv-128", "bliss-b-1", "ring-tesla-2"]
        lines = self.postern(f"sweep --scheme {','.join(names)} --min-time 0 --format jsonl").stdout
        rows = [json.loads(line) for line in lines.splitlines()]
        self.assertEqual(
            [(row["scheme"], row["status"]) for row in rows], [(n, "ok") for n in names]
        )
        self.assertEqual((rows[2]["n"], rows[2]["bits"], rows[2]["online_ms"]), (512, 14, None))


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

    def test_a_file_as_an_editor_saves_it(self) -> None:
        text = f"```json\n// bliss-1\n{json.dumps(self.vectors, indent=2)}\n```\n"
        self.write("saved.json", text.replace("\n", "\r\n").encode("utf-16"))
        self.assertEqual(self.postern("check-vectors saved.json").stdout, VERDICTS)

    def test_bad_files(self) -> None:
        text = json.dumps(self.vectors)
        for broken, cause in (
            ("", "not one whole JSON value"),
            (text[:-9], "not one whole JSON value"),
            ("[]", "no text named 'set'"),
            (text.replace('"bliss-1"', '"rsa"'), "'rsa'"),
            (text.replace('"z2"', '"z3"'), "case 1, signature has no array named 'z2'"),
            (text.replace('"message": "', '"message": "f'), "hexadecimal"),
        ):
            self.refused("check-vectors -", cause, broken.encode())


if __name__ == "__main__":
    unittest.main()
