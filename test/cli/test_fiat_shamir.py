"""GLP, BLISS and Ring-TESLA through every command that takes them."""

import json
import unittest
from pathlib import Path

from harness import CommandTest

VECTORS = sorted((Path(__file__).parent.parent / "data" / "fiat_shamir").glob("*.json"))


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


if __name__ == "__main__":
    unittest.main()
