"""Falcon's raw formats through convert, and messages that Falcon cannot hash as they arrive."""

import base64
import json
import os
import resource
import subprocess
import unittest
from pathlib import Path

from harness import ENVIRONMENT, TIMEOUT, CommandTest

DATA = Path(__file__).resolve().parents[1] / "data" / "falcon"
SIZES = {"falcon-512": (897, 1281, 666), "falcon-1024": (1793, 2305, 1280)}
KINDS = {"pk": "verifying-key", "sk": "signing-key", "padded": "signature", "compact": "signature"}
LIMIT = 256 << 20


def from_raw(name: str, kind: str, scheme: str = "falcon-512") -> str:
    return f"convert {name} --from raw --scheme {scheme} --kind {kind}"


class Falcon(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("message", (DATA / "message").read_bytes())
        self.take("falcon-512")

    def take(self, scheme):
        """Another library's files, each beside its converted form, NAME.in."""
        for name, kind in KINDS.items():
            self.write(name, (DATA / scheme / name).read_bytes())
            self.postern(f"{from_raw(name, kind, scheme)} --out {name}.in --force")

    def read(self, name):
        return (self.folder / name).read_bytes()

    def test_another_librarys_files_come_in_and_go_out(self):
        for scheme in SIZES:
            self.take(scheme)
            for form in ("padded", "compact"):
                self.postern(f"verify --key pk.in --signature {form}.in message")
                self.postern(f"verify --key pk.in --signature {form}.in pk", 1)
            for name in ("pk", "sk", "padded"):
                result = self.postern(f"convert {name}.in --to raw --out -")
                self.assertEqual(result.stdout, self.read(name))
            self.postern("sign --key sk.in message --force")
            self.postern("verify --key pk.in message")

    def test_generated_files_go_out_and_come_back(self):
        for scheme, sizes in SIZES.items():
            self.postern(f"keygen --scheme {scheme} --out a --seed 1 --force")
            self.postern("sign --key a.key message --out a.sig --force")
            files = zip(("a.pub", "a.key", "a.sig"), KINDS.values(), sizes, strict=False)
            for name, kind, size in files:
                raw = self.postern(f"convert {name} --to raw --out -").stdout
                self.assertEqual(len(raw), size)
                back = self.postern(f"{from_raw('-', kind, scheme)} --out -", stdin=raw)
                self.assertEqual(back.stdout, self.read(name))

    def test_secrets_are_kept_and_give_their_public_half(self):
        self.postern("convert sk.in --to raw --out sk.out")
        for name in ("sk.in", "sk.out"):
            self.assertEqual((self.folder / name).stat().st_mode & 0o777, 0o600)
        secret = from_raw("sk", "signing-key")
        for line in (secret, "convert sk.in --to raw"):
            self.refused(line, "holds a secret")
        self.assertEqual(self.postern(f"{secret} --public").stdout, self.read("pk.in"))
        for line in (secret, "convert sk.in"):
            self.assertEqual(self.postern(f"{line} --public --to raw").stdout, self.read("pk"))
        fields = json.loads(self.postern(f"{secret} --public --to json").stdout)
        self.assertEqual(fields["kind"], "verifying-key")
        self.refused(f"{secret} --public --out sk --force", "would destroy")
        self.refused(f"{from_raw('padded', 'signature')} --public", "no public half")

    def test_hex_and_base64_are_read(self):
        for name, kind in KINDS.items():
            raw = self.read(name)
            for text in (
                raw.hex().encode(),
                b"\n0x" + raw.hex().upper().encode() + b"\r\n",
                raw.hex(":").encode(),
                raw.hex(" ").encode("utf-16"),
                raw.hex("\n", 30).encode("utf-8-sig"),
                base64.b64encode(raw),
                base64.encodebytes(raw),
                base64.urlsafe_b64encode(raw).rstrip(b"="),
            ):
                result = self.postern(f"{from_raw('-', kind)} --out -", stdin=text)
                self.assertEqual(result.stdout, self.read(f"{name}.in"), text[:20])

    def test_base64_that_starts_with_hex_digits_is_base64(self):
        raw = b"\x09\xa0" + self.read("pk")[2:]
        self.assertTrue(base64.b64encode(raw).startswith(b"Ca"))
        line = f"{from_raw('-', 'verifying-key')} --to raw --out -"
        self.assertEqual(self.postern(line, stdin=base64.b64encode(raw)).stdout, raw)

    def test_other_contents_are_refused_with_their_cause(self):
        pk = self.read("pk")
        for contents, cause in (
            (b"", "is empty"),
            (pk[:-1], "has 896 bytes"),
            (pk + b"\n", "remove the newline"),
            (pk[1:], "starts with the byte"),
            (pk[:1] + b"\xff\xff" + pk[3:], "not under q"),
            (pk.hex().encode()[:-1], "not whole bytes of hex"),
            (b"pk = " + pk.hex().encode(), "not hex or base64"),
            (b"-----BEGIN PUBLIC KEY-----\n" + base64.encodebytes(pk), "PEM"),
            (self.read("pk.in"), "already a postern file"),
            (self.read("sk"), "like a raw falcon-512 signing-key"),
            ((DATA / "falcon-1024" / "pk").read_bytes(), "like a raw falcon-1024"),
        ):
            self.write("bad", contents)
            self.refused(f"{from_raw('bad', 'verifying-key')} --out new", cause)
        self.refused(from_raw("/dev/zero", "signature"), "over 64 KiB")
        self.write("bad", self.read("sk")[:-1] + bytes([self.read("sk")[-1] ^ 1]))
        self.refused(f"{from_raw('bad', 'signing-key')} --out new", "f G - g F")

    def test_flags_that_do_not_suit_are_refused(self):
        self.refused("convert pk --from raw", "give --scheme")
        self.refused("convert pk.in --to text --kind signature", "add --from raw")
        self.refused(from_raw("pk", "verifying-key", "ntru-128"), "falcon-512, falcon-1024")
        self.refused(from_raw("pk", "key"), "verifying-key, signing-key, signature")
        self.refused("sign --key sk.in message --context mail", "Falcon has none")
        self.refused("verify --key pk.in --signature padded.in message --context a", "has none")
        for scheme in ("ntru-128", "bliss-1", "kem-128"):
            self.postern(f"keygen --scheme {scheme} --out {scheme} --insecure")
            self.refused(f"convert {scheme}.pub --to raw --out new", "no raw Falcon format")

    def test_a_raw_file_that_was_not_converted_gets_the_command(self):
        self.write("hex", self.read("pk").hex().encode())
        for line, kind in (
            ("verify --key pk --signature padded.in message", "verifying-key"),
            ("verify --key pk.in --signature compact message", "signature"),
            ("sign --key sk message", "signing-key"),
            ("inspect hex", "verifying-key"),
        ):
            self.refused(line, f"--from raw --scheme falcon-512 --kind {kind}")

    def test_pipes_and_files_hold_the_same_message(self):
        for message in (b"", bytes(range(256)) * 1000):
            self.write("file", message)
            self.postern("sign --key sk.in - --out piped --force", stdin=message)
            self.postern("verify --key pk.in --signature piped file")
            self.postern("sign --key sk.in file --force")
            self.postern("verify --key pk.in --signature file.sig -", stdin=message)

    def test_standard_input_may_start_within_a_file(self):
        with (self.folder / "message").open("rb", buffering=0) as rest:
            rest.seek(5)
            self.assertEqual(self.start("sign --key sk.in - --out s", stdin=rest).wait(TIMEOUT), 0)
        self.postern("verify --key pk.in --signature s -", stdin=self.read("message")[5:])

    @unittest.skipIf(os.environ.get("POSTERN_SANITIZED"), "a sanitizer needs more memory")
    def test_only_signing_a_pipe_has_a_limit(self):
        def status_in_little_memory(line, **streams):
            def limit():
                resource.setrlimit(resource.RLIMIT_DATA, (LIMIT // 4, LIMIT // 4))

            process = self.start(line, preexec_fn=limit, stdout=subprocess.DEVNULL, **streams)
            return process.wait(TIMEOUT)

        self.refused("sign --key sk.in /dev/zero --out s", "limit of 256 MiB")
        with (self.folder / "huge").open("wb") as huge:
            huge.truncate(LIMIT + 1)
        self.assertEqual(status_in_little_memory("sign --key sk.in huge"), 0)
        cat = ["cat", self.folder / "huge"]
        with subprocess.Popen(cat, stdout=subprocess.PIPE, env=ENVIRONMENT) as pipe:
            line = "verify --key pk.in --signature huge.sig -"
            self.assertEqual(status_in_little_memory(line, stdin=pipe.stdout), 0)


if __name__ == "__main__":
    unittest.main()
