"""postern and PQClean take each other's Falcon keys and signatures: falcon_pqclean.py POSTERN KEYS

For each degree and variant, each side makes KEYS keys, and both sides sign five messages with each.
"""

import importlib
import random
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(sys.argv[1]).resolve()
KEYS = int(sys.argv[2])
MESSAGES = 5
# With the salt, 95 to 97 bytes end at a block of SHAKE256, and the last spans several reads.
LENGTHS = [0, 1, 33, 95, 96, 97, 1000, 70_000]


def require(holds: bool, claim: str) -> None:
    if not holds:
        sys.exit(f"it is not true that {claim}")


class Postern:
    """The calls of a pqcrypto module, on raw bytes, through the command."""

    def __init__(self, scheme: str, folder: str) -> None:
        self.scheme, self.folder = scheme, folder

    def run(self, line: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        command = [PROGRAM, *line.split()]
        result = subprocess.run(command, input=stdin, capture_output=True, cwd=self.folder)
        require(result.returncode in (0, 1), f"postern {line} runs: {result.stderr.decode()}")
        return result

    def take(self, kind: str, raw: bytes) -> None:
        self.run(
            f"convert - --from raw --scheme {self.scheme} --kind {kind} --out {kind} --force", raw
        )

    def raw(self, name: str) -> bytes:
        return self.run(f"convert {name} --to raw --out -").stdout

    def generate_keypair(self) -> tuple[bytes, bytes]:
        self.run(f"keygen --scheme {self.scheme} --out new --force")
        return self.raw("new.pub"), self.raw("new.key")

    def sign(self, message: bytes) -> bytes:
        self.run("sign --key signing-key - --out signed --force", message)
        return self.raw("signed")

    def verify(self, message: bytes, signature: bytes) -> bool:
        self.take("signature", signature)
        return (
            self.run("verify --key verifying-key --signature signature -", message).returncode == 0
        )


def exchange(ours: Postern, module: str) -> None:
    theirs = importlib.import_module(f"pqcrypto.sign.{module}")
    for maker in [ours, theirs] * KEYS:
        pk, sk = maker.generate_keypair()
        ours.take("verifying-key", pk)
        ours.take("signing-key", sk)
        require(ours.raw("signing-key") == sk, f"this secret key goes out as it came: {sk.hex()}")
        for length in random.sample(LENGTHS, MESSAGES):
            message = random.randbytes(length)
            signed_here, signed_there = ours.sign(message), theirs.sign(sk, message)
            require(theirs.verify(pk, message, signed_here), f"{module} accepts ours: {sk.hex()}")
            require(ours.verify(message, signed_there), f"we accept that of {module}: {sk.hex()}")
        require(not theirs.verify(pk, message + b".", signed_here), f"{module} binds the message")
        require(not ours.verify(message + b".", signed_there), "we bind the message")
    print(f"{module}: {KEYS} keys and {2 * KEYS * MESSAGES} signatures each way", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for degree in (512, 1024):
            for variant in ("falcon", "falcon_padded"):
                exchange(Postern(f"falcon-{degree}", folder), f"{variant}_{degree}")


if __name__ == "__main__":
    main()
