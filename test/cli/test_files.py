"""No command loses a file or mixes two, and a public key comes back from its secret."""

import base64
import json
import os
import shlex
import subprocess
import unittest
from pathlib import Path

from harness import TIMEOUT, CommandTest

SAMPLES = Path(__file__).parent.parent / "data" / "format-1"
PUBLIC_KINDS = {
    "signing-key": "verifying-key",
    "decryption-key": "encryption-key",
    "master-key": "encryption-key",
    "trapdoor": "public-matrix",
    "block-trapdoor": "block-public-matrix",
}


class FileTest(CommandTest):
    def redirected(
        self, line: str, stdin: str = os.devnull, stdout: str = "log"
    ) -> tuple[int, str]:
        """The status and the errors of `postern LINE < stdin >> stdout`."""
        with (self.folder / stdin).open("rb") as source, (self.folder / stdout).open("ab") as sink:
            process = self.start(line, stdin=source, stdout=sink, stderr=subprocess.PIPE)
            errors = process.communicate(timeout=TIMEOUT)[1]
        return process.returncode, errors.decode()

    def fingerprint(self, name: str | Path) -> str:
        return json.loads(self.postern(f"inspect '{name}' --json").stdout)["fingerprint"]


class OutputsThatAreInputs(FileTest):
    # Each command, with the files that it reads.
    WRITERS = (
        ("sign --key alice.key note", ("alice.key", "note")),
        ("encrypt --key bob.pub note", ("bob.pub", "note")),
        ("decrypt --key bob.key note.enc", ("bob.key", "note.enc")),
        ("extract --key top.key --identity a --store top.issued", ("top.key", "top.issued")),
        ("sample --n 2 --bits 20 --targets targets", ("targets",)),
        ("convert alice.key --public", ("alice.key",)),
    )

    def setUp(self) -> None:
        super().setUp()
        self.write("note", b"Meet at dawn.")
        self.write("targets", b"[1, 2]\n")
        self.write("log", b"")
        self.postern("keygen --out alice")
        self.postern("keygen --scheme kem-128 --out bob")
        self.postern("keygen --scheme ibe-128 --out top")
        self.postern("sign --key alice.key note")
        self.postern("encrypt --key bob.pub note")

    def spared(self, line: str, **streams: str) -> None:
        with self.subTest(line, **streams):
            before = self.files()
            status, errors = self.redirected(f"{line} --force", **streams)
            self.assertEqual(status, 2)
            self.assertIn("would destroy", errors)
            self.assertTrue(self.files() == before)

    def test_under_any_name(self) -> None:
        for line, inputs in self.WRITERS:
            for name in inputs:
                os.link(self.folder / name, self.folder / "hard")
                (self.folder / "soft").symlink_to(name)
                for out in (name, "hard", "soft"):
                    self.spared(f"{line} --out {out}")
                for out in ("-", "/dev/stdout"):
                    self.spared(f"{line} --out {out}", stdout=name)
                if name != "top.issued":
                    self.spared(f"{line.replace(f' {name}', ' -')} --out {name}", stdin=name)
                for link in ("hard", "soft"):
                    (self.folder / link).unlink()

    def test_a_report_is_not_appended_to_its_subject(self) -> None:
        for name in ("alice.pub", "note", "note.sig"):
            self.spared("verify --key alice.pub note", stdout=name)
        self.spared("inspect alice.key", stdout="alice.key")
        self.spared("check-vectors note", stdout="note")

    def test_a_whole_key_may_be_replaced_but_not_appended_to(self) -> None:
        key = self.files()["alice.key"]
        for out in ("-", "/dev/fd/1"):
            self.spared(f"convert alice.key --to text --out {out}", stdout="alice.key")
        self.postern("convert alice.key --to json --out alice.key --force")
        self.assertEqual(json.loads(self.files()["alice.key"])["kind"], "signing-key")
        self.assertEqual(self.postern("convert alice.key --to binary --out -").stdout, key)

    def test_one_device_may_be_read_and_written(self) -> None:
        self.assertEqual(self.redirected("sign --key alice.key -", stdout=os.devnull), (0, ""))

    def test_standard_input_is_read_once(self) -> None:
        self.refused("sign --key /dev/stdin - --out new", "cannot share standard input")
        self.refused("extract --key top.key --identity a --store - --out new", "--store FILE")


class Destinations(FileTest):
    def test_a_descriptor_keeps_what_it_held(self) -> None:
        self.postern("keygen --out alice --format text")
        expected = b"earlier\n"
        self.write("log", expected)
        for out in ("/dev/stdout", "/dev/fd/1 --force"):
            self.assertEqual(self.redirected(f"convert alice.pub --to text --out {out}"), (0, ""))
            expected += self.files()["alice.pub"]
        with (self.folder / "log").open("ab") as log:
            line = f"convert alice.pub --to text --out /dev/fd/{log.fileno()}"
            self.assertEqual(self.start(line, pass_fds=[log.fileno()]).wait(), 0)
        self.assertEqual(self.files()["log"], expected + self.files()["alice.pub"])

    def test_a_closed_stream_sends_no_warning_into_a_file(self) -> None:
        line = "sample --n 16 --bits 20 --seed closed --out"
        expected = self.postern(f"{line} -")
        self.assertIn(b"warning", expected.stderr)
        self.assertEqual(self.start(f"{line} rows", preexec_fn=lambda: os.close(2)).wait(), 0)
        self.assertEqual(self.files()["rows"], expected.stdout)

    def test_a_master_key_and_its_store_go_where_the_link_points(self) -> None:
        vault = self.folder / "vault"
        vault.mkdir()
        (self.folder / "top.key").symlink_to("vault/master.key")
        self.refused("keygen --scheme ibe-128 --out top", "--force")
        self.postern("keygen --scheme ibe-128 --out top --force")
        self.assertEqual({path.name for path in vault.iterdir()}, {"master.issued", "master.key"})
        self.postern("extract --key top.key --identity carol --out carol")
        self.assertEqual(self.fingerprint("carol"), self.fingerprint("top.pub"))

        (self.folder / "test.key").symlink_to("vault/master.test")
        store = (vault / "master.issued").read_bytes()
        self.refused("keygen --scheme ibe-128 --out test --force", "ends in .key")
        self.assertEqual((vault / "master.issued").read_bytes(), store)


class PublicHalves(FileTest):
    def test_a_key_of_an_outside_scheme_shows_only_its_header(self) -> None:
        key = SAMPLES / "user-levels/decryption-key"
        self.assertIn(b"user-levels", self.postern(f"inspect '{key}'").stdout)
        refusal = self.postern(f"convert '{key}' --public", status=2).stderr
        self.assertIn(b"its own program", refusal)

    def test_every_stored_secret_gives_its_public_key_and_fingerprint(self) -> None:
        owners = {}
        for secret_kind, public_kind in PUBLIC_KINDS.items():
            secrets = sorted(set(SAMPLES.glob(f"*/{secret_kind}")) - set(SAMPLES.glob("user-*/*")))
            self.assertTrue(secrets, secret_kind)
            for secret in secrets:
                public = secret.with_name(public_kind)
                with self.subTest(str(secret)):
                    for source in (secret, public):
                        written = self.postern(f"convert '{source}' --public").stdout
                        self.assertEqual(written, public.read_bytes())
                    mark = self.fingerprint(public)
                    self.assertRegex(mark, r"\A[0-9a-f]{64}\Z")
                    self.assertEqual(self.fingerprint(secret), mark)
                    self.assertEqual(owners.setdefault(mark, secret.parent), secret.parent)

    def test_a_gpv_fingerprint_is_the_digest_in_its_files(self) -> None:
        self.postern("keygen --out alice --format json")
        digest = json.loads(self.files()["alice.key"])["public_digest"]
        self.assertEqual(self.fingerprint("alice.pub"), digest)

    def test_other_objects_have_none(self) -> None:
        self.refused(f"convert '{SAMPLES}/gpv/signature' --public", "no public half")
        self.refused(f"convert '{SAMPLES}/gpv/signature'", "--to FORM")


class KeysInPlaceOfPaths(CommandTest):
    def test_a_message_shows_only_their_first_bytes(self) -> None:
        for form in ("text", "json"):
            self.postern(f"keygen --scheme bliss-1 --insecure --format {form} --out {form}")
        self.write("message", b"")
        text, as_json = self.files()["text.key"], self.files()["json.key"]
        for key in (text.decode(), as_json.decode(), base64.b64encode(text).decode(), text.hex()):
            shown = "'" + key[:16].replace("\n", r"\x0a") + "...'"
            for line in ("{}", "inspect {}", "sign --key {} message", "keygen --out {}"):
                self.refused(line.format(shlex.quote(key)), shown)


class UsersStruct(CommandTest):
    def test_its_header_is_shown_and_its_fields_are_left_to_its_program(self) -> None:
        path = SAMPLES / "custom" / "user-authority"
        facts = json.loads(self.postern(f"inspect --json '{path}'").stdout)
        self.assertEqual((facts["kind"], facts["bytes"]), ("user-authority", path.stat().st_size))
        self.refused(f"convert '{path}' --to json", "only its own program")


if __name__ == "__main__":
    unittest.main()
