"""keygen, extract, encrypt and decrypt, each step in a process of its own."""

import json
import os
import pty
import stat
import subprocess
import unittest
from pathlib import Path

from harness import TIMEOUT, CommandTest

RELEASED = Path(__file__).resolve().parent.parent / "data" / "policies-1.0.0"
TEXT = os.urandom(150_000)
TOY = "--security 0"
STAFF = f"{TOY} --attributes ' staff, legal ,intern,'"
POLICY = "--policy 'staff AND Not intern'"
CAROL = "--identity carol@example.org"

# The flags of keygen and of encrypt, and of extract for a right and a wrong key.
SCHEMES = {
    "ibe-128": ("", CAROL, CAROL, "--identity Carol@example.org"),
    "ntru-ibe-128": ("", CAROL, CAROL, "--identity Carol@example.org"),
    "ibe": ("--n 256 --bits 32 --base 16 --drop 2 --insecure", CAROL, CAROL, "--identity dave"),
    "tag-ibe": (TOY, "--identity a/b", "--identity a/b", "--identity a"),
    "hibe": (TOY, "--identity a/b", "--identity a/b", "--identity a/c"),
    "cp-abe": (STAFF, POLICY, "--attributes 'legal, staff'", "--attributes staff,intern"),
    "kp-abe": (STAFF, "--attributes staff,legal", POLICY, "--policy 'intern or not legal'"),
}


class Encryption(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("notes", TEXT)

    def opens(self, key: str, file: str = "notes.enc") -> None:
        self.postern(f"decrypt --key {key} {file} --out plain --force")
        self.assertEqual(self.files()["plain"], TEXT)

    def rejected(self, key: str, cause: str = "", file: str = "notes.enc") -> None:
        before = self.files()
        result = self.postern(f"decrypt --key {key} {file} --out never", 1)
        self.assertRegex(result.stderr.decode(), r"\Apostern: [^\x00-\x1f]+; [^\x00-\x1f]+\n\Z")
        self.assertIn(cause, result.stderr.decode())
        self.assertEqual(self.files(), before)

    def test_the_kem_takes_files_pipes_and_every_form_of_key(self) -> None:
        self.postern("keygen --scheme KEM_128 --out bob --format text")
        self.postern("keygen --scheme kem-128 --out eve")
        self.postern("encrypt --key bob.pub notes")
        self.postern("convert bob.key --to json --out bob.json")
        self.opens("bob.json")
        self.rejected("eve.key", "another public key")
        self.refused("decrypt --key bob.key notes.enc", "already exists")
        for text in (b"", TEXT):
            sealed = self.postern("encrypt --key bob.pub --aead AES_256_GCM -", stdin=text).stdout
            self.assertEqual(self.postern("decrypt --key bob.key -", stdin=sealed).stdout, text)
        for name in ("bob.key", "bob.json", "plain"):
            self.assertEqual(stat.S_IMODE((self.folder / name).stat().st_mode), 0o600)

    def test_each_authority_serves_the_right_key_alone(self) -> None:
        for scheme, (setup, label, right, wrong) in SCHEMES.items():
            with self.subTest(scheme):
                made = self.postern(f"keygen --scheme {scheme} {setup} --out top --force")
                self.assertEqual(b"insecure" in made.stderr, not scheme.endswith("-128"))
                self.postern(f"encrypt --key top.pub {label} notes --force --insecure")
                self.postern(f"extract --key top.key {right} --out right --force")
                self.postern(f"extract --key top.key {wrong} --out wrong --force --format json")
                self.opens("right")
                self.rejected("wrong", "does not open")
                kinds = {"top.key": "master-key", "top.pub": "encryption-key"}
                kinds |= {"wrong": "decryption-key", "notes.enc": "encrypted-file"}
                for name, kind in kinds.items():
                    facts = json.loads(self.postern(f"inspect {name} --json").stdout)
                    self.assertEqual((facts["kind"], facts["scheme"]), (kind, scheme))
                    self.assertEqual(facts["bytes"], len(self.files()[name]))
                    self.assertLess(facts["log2_failure"], -128)

    def test_the_ibe_takes_every_kind_of_trapdoor(self) -> None:
        ring = "--n 256 --bits 32 --insecure"
        for flags, (family, elliptic, drop) in {
            "--family ntru": ("ntru", False, None),
            f"{TOY} --elliptic": ("gadget", True, None),
            f"{ring} --family ntru": ("ntru", False, None),
            f"{ring} --base 16 --bottom-stddev 90": ("gadget", True, None),
            f"{ring} --base 16 --elliptic --drop 2": ("gadget", True, 2),
        }.items():
            with self.subTest(flags):
                self.postern(f"keygen --scheme ibe {flags} --out top --force")
                self.postern(f"encrypt --key top.pub {CAROL} notes --force --insecure")
                self.postern(f"extract --key top.key {CAROL} --out carol --force")
                self.opens("carol")
                for line in ("inspect carol", f"params --scheme ibe {flags}"):
                    facts = json.loads(self.postern(f"{line} --json").stdout)
                    self.assertEqual(
                        (facts["family"], "bottom_stddev" in facts, facts.get("drop")),
                        (family, elliptic, drop),
                    )

    def test_no_flag_of_the_trapdoor_is_ignored(self) -> None:
        for flags, cause in {
            "hibe --family ntru": "choose the gadget family",
            "tag-ibe --elliptic": "choose the gadget family, with one width",
            "cp-abe --attributes a --n 256 --bits 40 --family ntru": "choose the gadget family",
            "kp-abe --attributes a --n 256 --bits 60 --bottom-stddev 9": "with one width",
            "ibe --bottom-stddev 90": "needs a ring",
            "ibe --family ntru --elliptic": "two widths",
            "ibe --family lattice": "--family",
            "ibe-128 --family ntru": "cannot change the named set",
            "ibe-128 --elliptic": "cannot change the named set",
            "kem-128 --family gadget": "cannot change the named set",
            "ntru-ibe-128 --family gadget": "cannot change the named set",
        }.items():
            with self.subTest(flags):
                self.refused(f"keygen --scheme {flags} --out top", cause)
                self.refused(f"params --scheme {flags}", cause)

    def test_the_ntru_set_has_its_figures(self) -> None:
        facts = json.loads(self.postern("params --scheme ntru-ibe-128 --family ntru --json").stdout)
        names = ("n", "security_bits", "log2_failure", "ciphertext_bytes")
        self.assertEqual([facts[name] for name in names], [1024, 133.4, -131.3, 3408])

    def test_the_ntru_store_repeats_a_key(self) -> None:
        self.postern("keygen --scheme ntru-ibe-128 --out top")
        self.postern(f"extract --key top.key {CAROL} --out first")
        store = self.files()["top.issued"]
        self.postern(f"extract --key top.key {CAROL} --out second")
        files = self.files()
        self.assertEqual((files["second"], files["top.issued"]), (files["first"], store))
        (self.folder / "top.issued").unlink()
        self.refused(f"extract --key top.key {CAROL} --out third", "top.issued")

    def test_a_level_is_met_and_reported(self) -> None:
        made = self.postern("keygen --scheme cp-abe --attributes a,b --out top")
        self.assertRegex(made.stderr.decode(), r"\A[^\n]*failure probability under 2\^-\d+\n\Z")
        facts = json.loads(self.postern("inspect top.pub --json").stdout)
        self.assertGreaterEqual(facts["security_bits"], 128)

    def test_hibe_keys_delegate_unless_barred(self) -> None:
        self.postern(f"keygen --scheme hibe {TOY} --out top")
        self.postern("extract --key top.key --identity sales --out sales")
        self.postern("extract --key top.key --identity sales --out barred --no-delegate")
        self.postern("extract --key sales --identity sales/erin --out erin")
        self.postern("encrypt --key top.pub --identity sales/erin notes --insecure")
        self.opens("erin")
        self.opens("sales")
        self.opens("barred")
        self.refused("extract --key barred --identity sales/erin --out x", "cannot make others")
        self.refused("extract --key sales --identity legal/erin --out x", "does not lie below")
        self.refused("extract --key top.key --identity a/b/c --out x", "has 3 levels")
        self.refused("extract --key top.key --identity a/ --out x", "is empty")

    def test_any_change_is_status_1_and_leaves_no_file(self) -> None:
        self.postern("keygen --scheme kem-128 --out bob")
        good = self.postern("encrypt --key bob.pub notes --out -").stdout
        body = len(good) - len(TEXT) - 3 * 16
        first, second = body + 65552, body + 2 * 65552
        flips = (0, 7, 10, 33, 39, 60, 1000, body, len(good) - 1)
        for bad in (
            *(good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in flips),
            *(good[:end] for end in (0, 20, 1000, body, first, len(good) - 1)),
            good[:body] + good[first:second] + good[body:first] + good[second:],
            good + b"\n",
            good + good,
        ):
            self.write("bad", bad)
            self.rejected("bob.key", file="bad")
        self.postern("decrypt --key bob.key bad --out notes --force", 1)
        self.assertEqual(self.files()["notes"], TEXT)

    def test_an_identity_gets_one_key_from_racing_processes(self) -> None:
        self.postern("keygen --scheme ibe-128 --out top")
        racers = [self.start(f"extract --key top.key {CAROL} --out {i}") for i in range(6)]
        self.assertEqual([racer.wait() for racer in racers], [0] * 6)
        self.postern(f"extract --key top.key {CAROL} --out 6")
        files = self.files()
        self.assertEqual(len({files[str(i)] for i in range(7)}), 1)
        self.assertEqual(files["top.issued"].count(b"short-matrix"), 1)

    def test_the_store_must_be_the_master_keys_own(self) -> None:
        self.postern("keygen --scheme ibe-128 --out top")
        self.postern("keygen --scheme ibe-128 --out other")
        extract = f"extract --key top.key {CAROL} --force --out"
        self.refused(f"{extract} top.issued", "would destroy")
        self.refused(f"{extract} x --store other.issued", "another master key")
        (self.folder / "top.issued").rename(self.folder / "moved")
        self.refused(f"{extract} x", "cannot open the store of issued keys 'top.issued'")
        self.postern(f"{extract} x --store moved")
        self.refused("keygen --scheme ibe-128 --out top", "already exists")

    def test_both_schemes_take_the_whole_grammar(self) -> None:
        names = "--attributes 'Head Nurse, day, grade=2, grade=6'"
        policy = """--policy '2 of ("Head Nurse", not day, grade >= 4)'"""
        right, wrong = "--attributes 'Head Nurse,day,grade=6'", "--attributes grade=2"
        for scheme, labels in (
            ("cp-abe", ((right, policy), (wrong, policy))),
            ("kp-abe", ((policy, right), (policy, wrong))),
        ):
            made = self.postern(f"keygen --scheme {scheme} {TOY} {names} --out top --force")
            self.assertEqual(made.stderr.count(b"is one attribute"), 1)
            self.assertIn(b"'Head Nurse' is one attribute", made.stderr)
            for (of_key, of_file), opens in zip(labels, (True, False), strict=True):
                self.postern(f"extract --key top.key {of_key} --out user --force")
                self.postern(f"encrypt --key top.pub {of_file} notes --insecure --force")
                if opens:
                    self.opens("user")
                else:
                    self.rejected("user", '"Head Nurse"')

    def test_policies_of_the_first_release_keep_their_meaning(self) -> None:
        for path in RELEASED.iterdir():
            self.write(path.name, path.read_bytes())
        for scheme in ("cp-abe", "kp-abe"):
            opened = self.postern(f"decrypt --key {scheme}.key {scheme}.enc --out -")
            self.assertEqual(opened.stdout, b"minutes\n")
        policy = json.loads(self.postern("inspect cp-abe.enc --json").stdout)["policy"]
        self.assertEqual(policy, "2 and of and not “a” or 2 or 2 and =4")
        self.postern("convert cp-abe.key --public --out top.pub")
        self.postern(f"encrypt --key top.pub --policy '{policy}' notes --insecure")
        self.assertEqual(json.loads(self.postern("inspect notes.enc --json").stdout)["policy"], "2")
        self.opens("cp-abe.key")

    def test_mistakes_name_their_remedy(self) -> None:
        self.postern(f"keygen --scheme cp-abe {STAFF} --out top")
        self.postern("keygen --scheme kem-128 --out bob")
        self.postern("encrypt --key bob.pub notes --out sealed")
        self.postern("keygen --scheme ibe-128 --out office")
        encrypt = "encrypt --key top.pub notes --insecure"
        for line, cause in (
            ("decrypt --key sealed bob.key --out x", "holds encrypted data"),
            (f"extract --key office.issued {CAROL} --out x", "is a store of issued keys"),
            (f"{encrypt} --policy '3 of (legal, intern)'", "ask for 1 to 2"),
            (f"{encrypt} --policy '“staff”'", "curly"),
            ("keygen --scheme cp-abe --attributes '\"a b\",c' --out x", "leave quotes out"),
            (f"{encrypt} --policy 'staff and'", "position 10"),
            (f"{encrypt} --policy boss", "'boss'; choose among staff, legal, intern"),
            (f"{encrypt} --attributes staff", "give --policy"),
            (encrypt, "give --policy"),
            (f"{encrypt} --policy staff --seed 1", "--seed"),
            (f"{encrypt} --policy staff --out notes --force", "would destroy"),
            ("encrypt --key bob.key notes", "a kem-128 decryption-key; give an encryption-key"),
            ("encrypt --key bob.pub missing", "cannot read 'missing'"),
            (f"encrypt --key bob.pub notes {CAROL}", "leave it out"),
            ("decrypt --key top.key notes --out x", "postern extract"),
            ("decrypt --key bob.key notes", "give --out"),
            ("extract --key top.key --attributes staff --out x --seed 1", "--seed"),
            ("extract --key top.key --attributes 'staff legal' --out x", "'staff legal'"),
            (f"extract --key bob.key {CAROL} --out x", "master-key"),
            ("sign --key bob.key notes", "wrong kind"),
            ("keygen --scheme kp-abe --out x", "give --attributes"),
            ("keygen --scheme kem-128 --depth 2 --out x", "named set"),
            ("keygen --scheme hibe --depth 99 --out x", "--depth"),
            ("keygen --scheme ibe --n 256 --bits 20 --out x", "too small"),
            ("keygen --attributes a --out x", "is for encryption"),
        ):
            with self.subTest(line):
                self.refused(line, cause)

    def test_names_from_files_are_escaped(self) -> None:
        self.postern(f"keygen --scheme tag-ibe {TOY} --out top")
        name = "\x1b[2J\n\x9bé"
        self.postern(f"encrypt --key top.pub --identity '{name}' notes --insecure")
        self.postern(f"extract --key top.key {CAROL} --out carol")
        shown = r"\x1b[2J\x0a\xc2\x9bé"
        self.rejected("carol", shown)
        self.assertIn(shown, self.postern("inspect notes.enc").stdout.decode())
        facts = json.loads(self.postern("inspect notes.enc --json").stdout)
        self.assertEqual(facts["identity"], name)

    def test_a_long_name_is_cut_between_characters(self) -> None:
        self.postern(f"keygen --scheme tag-ibe {TOY} --out top")
        name, shown = "a" + "😀" * 60, "'a" + "😀" * 3 + "...'"
        self.postern(f"encrypt --key top.pub --identity {name} notes --insecure")
        self.postern(f"extract --key top.key {CAROL} --out carol")
        self.rejected("carol", shown)
        self.refused(f"decrypt --key carol {name}", shown)

    def test_a_terminal_sees_progress_and_no_ciphertext(self) -> None:
        self.postern("keygen --scheme kem-128 --out bob")
        os.truncate(self.folder / "notes", 40 << 20)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        encrypt = "encrypt --key bob.pub notes --out"
        self.assertEqual(self.start(f"{encrypt} /dev/null", stderr=theirs).wait(), 0)
        shown = b""
        os.write(theirs, b"END")
        while b"END" not in shown:
            shown += os.read(ours, 4096)
        self.assertIn(b"32/40 MiB", shown)
        for out in ("-", "/dev/stdout"):
            garbling = self.start(f"{encrypt} {out}", stdout=theirs, stderr=subprocess.DEVNULL)
            self.assertEqual(garbling.wait(TIMEOUT), 2)


if __name__ == "__main__":
    unittest.main()
