"""Every command that writes files, with a fault at each system call that could change one.

All but InjectedFaults mount file systems, so checks/faults.sh gives them a namespace of their own.
"""

import collections
import concurrent.futures
import itertools
import os
import re
import shlex
import signal
import subprocess
import unittest

from harness import ENVIRONMENT, PROGRAM, TIMEOUT, CommandTest

RENAMES = "rename,renameat,renameat2"
CALLS = f"write,pwrite64,fsync,link,linkat,{RENAMES}"
SETUP = (
    "keygen --out alice --seed old",
    "sign --key alice.key note",
    "keygen --scheme kem-128 --out bob",
    "encrypt --key bob.pub note",
    "keygen --scheme ibe-128 --out authority --seed old",
    "extract --key authority.key --identity carol --out carol.key",
)
COMMANDS = (
    "keygen --out fresh --seed new",
    "keygen --out alice --seed new --force",
    "keygen --scheme ibe-128 --out authority --seed new --force",
    "convert alice.key --to json --out alice.key --force",
    "sign --key alice.key note --force",
    "encrypt --key bob.pub note --force",
    "decrypt --key bob.key note.enc --out copy",
    "extract --key authority.key --identity dave --out dave.key",
)
PIPED = (
    "convert alice.key --to text",
    "sign --key alice.key note",
    "encrypt --key bob.pub note",
    "decrypt --key bob.key note.enc",
    "extract --key authority.key --identity dave",
)


def mount(*arguments):
    subprocess.run(["mount", *arguments], check=True)


class FaultTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.prepare()

    def prepare(self):
        self.write("note", bytes(range(256)) * 300)
        for line in SETUP:
            self.postern(line)
        self.before = self.files()

    def restore(self):
        for name in self.files():
            (self.folder / name).unlink()
        for name, contents in self.before.items():
            self.write(name, contents)
            (self.folder / name).chmod(0o600)

    def execute(self, line, wrapper=(), stdout=subprocess.PIPE):
        return subprocess.run(
            [*wrapper, PROGRAM, *shlex.split(line)],
            stdout=stdout,
            stderr=subprocess.PIPE,
            cwd=self.folder,
            env=ENVIRONMENT,
            timeout=TIMEOUT,
        )

    def assert_clear_error(self, result, cause):
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertRegex(result.stderr.decode(), rf"postern: cannot .*{cause}.*; .+\n\Z")

    def assert_store_remembers(self):
        again = self.postern("extract --key authority.key --identity carol --out -").stdout
        self.assertEqual(again, self.before["carol.key"])
        self.assertIn(self.before["authority.issued"][64:], self.files()["authority.issued"])
        self.postern("extract --key authority.key --identity dave --out -")

    def assert_unchanged(self, line):
        found = self.files()
        if line.startswith("extract"):  # The store may hold a key that was not handed out.
            self.assert_store_remembers()
            found["authority.issued"] = self.before["authority.issued"]
        self.assertTrue(found == self.before, sorted(found))


class InjectedFaults(FaultTest):
    has_nameless_files = True

    def each_fault(self, fault):
        """Yields the command, the call that fails, the result, and the files of a clean run."""
        for line in COMMANDS:
            self.restore()
            trace = self.execute(line, ["strace", "-e", f"trace={CALLS}"]).stderr.decode()
            counts = collections.Counter(re.findall(r"^(\w+)\(", trace, re.MULTILINE))
            self.assertGreater(counts["fsync"], 0, trace)
            clean = self.files()
            for call, count in counts.items():
                for nth in range(1, count + 1):
                    self.restore()
                    inject = ["strace", "-o", os.devnull, f"--inject={call}:{fault}:when={nth}"]
                    yield line, f"{call} {nth}", self.execute(line, inject), clean

    def assert_each_file_is_whole(self, line, clean):
        found = self.files()
        self.assertLessEqual(self.before.keys(), found.keys())
        for name, contents in found.items():
            if name.startswith(".postern-"):
                secret = b"signing-key" in contents[:200] or b"master-key" in contents[:200]
                self.assertFalse(secret and (self.folder / name).stat().st_mode & 0o077)
            elif contents in (self.before.get(name), clean[name]):
                continue
            elif name == "note.sig":
                self.postern("verify --key alice.pub note")
            elif name == "note.enc":
                plain = self.postern("decrypt --key bob.key note.enc --out -").stdout
                self.assertEqual(plain, self.before["note"])
            else:
                self.assertEqual((name, line.split()[0]), ("authority.issued", "extract"))
                self.assert_store_remembers()

    def test_a_full_disk_changes_all_or_nothing(self):
        failed = set()
        for line, call, result, clean in self.each_fault("error=ENOSPC"):
            with self.subTest(line, call=call):
                if result.returncode == 0:  # The call has a fallback, or only syncs a folder.
                    self.assertEqual(self.files().keys(), clean.keys())
                    self.assertNotEqual(self.files(), self.before)
                    self.assert_each_file_is_whole(line, clean)
                else:
                    failed.add(line)
                    self.assert_clear_error(result, "No space left on device")
                    self.assert_unchanged(line)
        self.assertEqual(failed, set(COMMANDS))

    def test_an_error_at_close_changes_nothing(self):
        for line in COMMANDS[:-1]:
            with self.subTest(line):
                self.restore()
                trace = self.execute(line, ["strace", "-e", "trace=close,fsync"]).stderr.decode()
                nth = trace[: trace.index("fsync(")].count("close(") + 1
                self.restore()
                inject = ["strace", "-o", os.devnull, f"--inject=close:error=EDQUOT:when={nth}"]
                self.assert_clear_error(self.execute(line, inject), "quota exceeded")
                self.assert_unchanged(line)

    def test_a_second_keygen_waits_for_one_that_is_half_way(self):
        line = "keygen --out alice --force --seed"
        self.postern(f"{line} second")
        expected = self.files()
        pause = ["strace", "-o", os.devnull, f"--inject={RENAMES}:delay_exit=500000:when=1"]
        with concurrent.futures.ThreadPoolExecutor() as pool:
            first = pool.submit(self.execute, f"{line} first", pause)
            key = self.folder / "alice.key"
            self.wait_until(lambda: key.read_bytes() != expected["alice.key"])
            self.postern(f"{line} second")
        self.assertEqual(first.result().returncode, 0)
        self.assertTrue(self.files() == expected)

    def test_a_keygen_that_loses_a_race_removes_no_file_of_the_winner(self):
        self.postern("keygen --out fresh --seed winner")
        expected = self.files()
        self.restore()
        pause = ["strace", "-o", os.devnull, f"--inject=linkat,{RENAMES}:delay_exit=500000:when=1"]
        with concurrent.futures.ThreadPoolExecutor() as pool:
            pool.submit(self.execute, "keygen --out fresh", pause)
            self.wait_until((self.folder / "fresh.key").exists)
            self.postern("keygen --out fresh --seed winner --force")
        self.assertTrue(self.files() == expected)

    def test_a_mount_without_links_locks_or_exclusive_renames(self):
        lacking = ["strace", "-o", os.devnull, "--inject=link:error=EPERM"]
        lacking += ["--inject=renameat2:error=EINVAL", "--inject=flock:error=ENOLCK"]
        for line in COMMANDS[:2]:
            with self.subTest(line):
                self.restore()
                self.postern(line)
                expected = self.files()
                self.restore()
                self.assertEqual(self.execute(line, lacking).stderr, b"")
                self.assertTrue(self.files() == expected)

    def test_a_kill_leaves_each_file_old_or_new(self):
        for line, call, result, clean in self.each_fault("signal=KILL"):
            with self.subTest(line, call=call):
                self.assertEqual(result.returncode, -signal.SIGKILL)
                self.assert_each_file_is_whole(line, clean)
                if "--force" not in line and self.has_nameless_files:
                    self.assertLessEqual(self.files().keys(), clean.keys())


class InjectedFaultsWithoutNamelessFiles(InjectedFaults):
    """Without /proc/self/fd a file of O_TMPFILE cannot be named, so the fallback is taken."""

    has_nameless_files = False

    def setUp(self):
        mount("-t", "tmpfs", "none", "/proc")
        self.addCleanup(subprocess.run, ["umount", "/proc"], check=True)
        super().setUp()


class RealFaults(FaultTest):
    def prepare(self):
        mount("-t", "tmpfs", "-o", "size=1m", "none", self.folder)
        self.addCleanup(subprocess.run, ["umount", self.folder], check=True)
        super().prepare()

    def test_a_full_disk(self):
        with self.assertRaises(OSError), (self.folder / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
        self.before = self.files()
        for line in COMMANDS:
            with self.subTest(line):
                self.assert_clear_error(self.execute(line), "No space left on device")
                found = self.files()
                store = self.before["authority.issued"]  # Bytes past its end count for nothing.
                self.assertTrue(found["authority.issued"].startswith(store))
                self.assertTrue(found | {"authority.issued": store} == self.before)
        (self.folder / "filler").unlink()
        self.assert_store_remembers()

    def test_a_read_only_disk(self):
        mount("-o", "remount,ro,bind", self.folder)
        for line in COMMANDS:
            with self.subTest(line):
                self.assert_clear_error(self.execute(line), "Read-only file system")

    def test_a_read_only_folder(self):
        self.folder.chmod(0o555)
        as_owner = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
        for line in COMMANDS:
            with self.subTest(line):
                self.assert_clear_error(self.execute(line, as_owner), "Permission denied")
                self.assert_unchanged(line)

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for line, out in itertools.product(PIPED, ("-", "/dev/stdout")):
            with self.subTest(line, out=out):
                result = self.execute(f"{line} --out {out}", stdout=writer)
                self.assert_clear_error(result, "its reader has gone")
                self.assert_unchanged(line)


if __name__ == "__main__":
    unittest.main()
