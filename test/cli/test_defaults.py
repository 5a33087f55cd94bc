"""The command makes no weak key and shows no secret unless it is asked to."""

import json
import os
import resource
import signal
import subprocess
import unittest
from pathlib import Path

from harness import CommandTest

SAMPLES = Path(__file__).parent.parent / "data" / "format-1"
WEAK_IBE = "--scheme ibe --n 256 --bits 40 --base 16"


class WeakKeys(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("note", b"Meet at dawn.")

    def test_only_keygen_and_verify_ask_about_a_signing_key(self) -> None:
        for flags, bits in (("--n 512 --bits 24", 45), ("--scheme glp-1", 41)):
            with self.subTest(flags):
                self.refused(f"keygen {flags} --out weak --force", f"about {bits} bits")
                self.postern(f"keygen {flags} --out weak --force --insecure")
                self.postern("sign --key weak.key note --force")
                self.postern("inspect weak.pub")
                self.postern("convert weak.key --public")
                self.refused("verify --key weak.pub note", f"about {bits} bits")
                self.postern("--insecure verify --key weak.pub note")

    def test_only_keygen_and_encrypt_ask_about_an_encryption_key(self) -> None:
        self.refused(f"keygen {WEAK_IBE} --out weak", "about 11 bits")
        self.postern(f"keygen {WEAK_IBE} --out weak --insecure")
        self.postern("extract --key weak.key --identity carol --out carol")
        self.refused("encrypt --key weak.pub --identity carol note", "about 11 bits")
        self.postern("encrypt --key weak.pub --identity carol note --insecure")
        plain = self.postern("decrypt --key carol note.enc --out -").stdout
        self.assertEqual(plain, b"Meet at dawn.")

    def test_a_low_level_asks_keygen_for_one(self) -> None:
        for flags in ("--scheme ibe --security 20", f"{WEAK_IBE} --security 5"):
            self.assertIn(b"insecure", self.postern(f"keygen {flags} --out weak --force").stderr)
            self.refused("encrypt --key weak.pub --identity carol note", "--insecure")
        self.refused(f"keygen {WEAK_IBE} --security 100 --out other", " bits")

    def test_a_ring_of_just_over_100_bits_needs_no_flag(self) -> None:
        self.postern("keygen --n 1024 --bits 27 --base 2 --out key")
        self.postern("sign --key key.key note")
        self.postern("verify --key key.pub note")

    def test_the_demonstration_takes_a_toy(self) -> None:
        self.assertIn(b'dawn."  valid', self.postern("demo --n 16 --bits 20").stdout)


class Secrets(CommandTest):
    def test_convert_prints_a_secret_only_when_asked(self) -> None:
        for name in (
            "gpv/signing-key",
            "bliss-1/signing-key",
            "ibe/master-key",
            "ibe/decryption-key",
            "trapdoor/trapdoor",
            "matrices/short-matrix",
        ):
            with self.subTest(name):
                path = SAMPLES / name
                self.refused(f"convert '{path}' --to binary", "--out -")
                printed = self.postern(f"convert '{path}' --to binary --out -").stdout
                self.assertEqual(printed, path.read_bytes())

    def test_an_empty_seed_is_refused(self) -> None:
        for line in ("keygen --out key", "keygen --scheme kem-128 --out key", "sample", "demo"):
            self.refused(f"{line} --seed ''", "--seed is empty")

    def test_one_seed_gives_unrelated_keys(self) -> None:
        ring = "--n 256 --bits 40 --base 16"
        header = self.postern(f"sample {ring} --seed one").stdout.splitlines()[0]
        trapdoors = [json.loads(header)["trapdoor"]]
        seeds = []
        for flags in (ring, f"{ring} --scheme ibe", ring.replace("40", "39")):
            self.postern(f"keygen {flags} --seed one --format json --out k --force --insecure")
            key = json.loads(self.files()["k.key"])
            trapdoors.append(key["trapdoor"])
            seeds += [value for name, value in key.items() if name.endswith(("seed", "secret"))]
        self.assertEqual(len({tuple(trapdoor[0][0]) for trapdoor in trapdoors}), 4)
        self.assertEqual(len(set(seeds)), 7)

    @unittest.skipUnless(hasattr(resource, "prlimit"), "it changes another process's limit")
    def test_no_core_is_dumped_whatever_the_limit(self) -> None:
        most = resource.getrlimit(resource.RLIMIT_CORE)[1]
        self.postern("keygen --out key")
        signer = self.start(
            "sign --key key.key - --out new",
            stdin=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGQUIT, signal.SIG_DFL),
        )
        signer.stdin.write(bytes(1 << 21))  # More than a pipe holds, so it has read the key.
        signer.stdin.flush()
        # A core_pattern that is a pipe ignores the limit, as this does.
        resource.prlimit(signer.pid, resource.RLIMIT_CORE, (most, most))
        signer.send_signal(signal.SIGQUIT)
        end = os.waitid(os.P_PID, signer.pid, os.WEXITED | os.WNOWAIT)
        self.assertEqual((end.si_code, end.si_status), (os.CLD_KILLED, signal.SIGQUIT))


class Figures(CommandTest):
    def test_a_delegated_trapdoor_is_rated_by_its_own_bound(self) -> None:
        root, child, matrix = (
            json.loads(self.postern(f"inspect --json '{SAMPLES}/trapdoor-delegated/{name}'").stdout)
            for name in ("parameters", "trapdoor", "public-matrix")
        )
        bound = 1.1 * child["preimage_stddev"] * (child["n"] * matrix["columns"]) ** 0.5
        self.assertAlmostEqual(child["norm_bound"] / bound, 1)
        self.assertGreater(child["norm_bound"], 100 * root["norm_bound"])
        self.assertIn("or its root", child["caveats"])
        self.assertIsNone(matrix["security_bits"])


class Limits(CommandTest):
    def test_a_key_that_cannot_be_stored_is_refused_before_it_is_made(self) -> None:
        for ring, cause in (
            ("--n 16 --bits 60 --base 2^30 --rank 18 --construction statistical", "1024 rows"),
            ("--n 65536 --bits 60 --base 2 --rank 9", "the public key would take"),
        ):
            self.refused(f"keygen --insecure {ring} --out missing/key", cause)
            self.refused(f"demo {ring}", cause)
            self.assertIn(cause, self.postern(f"sweep {ring} --format jsonl").stdout.decode())

    @unittest.skipIf("POSTERN_SANITIZED" in os.environ, "sanitizers need more address space")
    def test_a_hibe_key_that_cannot_delegate_is_offered_without(self) -> None:
        self.postern("keygen --scheme hibe --depth 8 --out root")
        line = "extract --key root.key --identity a/b/c --out key"
        in_two_gigabytes = {
            "stderr": subprocess.PIPE,
            "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)),
        }
        refused = self.start(line, **in_two_gigabytes)
        self.assertRegex(refused.stderr.read(), b"a key of level 3 .* needs .*; add --no-delegate")
        self.assertEqual(refused.wait(), 2)
        self.assertEqual(self.start(f"{line} --no-delegate", **in_two_gigabytes).wait(), 0)


if __name__ == "__main__":
    unittest.main()
