"""Writes the SystemVerilog package `tables`, which holds the contents of the cores' ROMs."""

import hashlib
import struct
import sys
from pathlib import Path

N = 512
Q = 51750913
BITS = Q.bit_length()
MONTGOMERY = 2**30  # What montgomery_multiplier divides by.


def expand(name: str) -> list[int]:
    """The uniform polynomial of that name, as docs/fiat-shamir.md defines it."""
    stream = hashlib.shake_256(f"postern/1/ring-tesla-2/{name}\0".encode()).digest(16 * N)
    words = (word % 2**BITS for (word,) in struct.iter_unpack("<I", stream))
    return [word for word in words if word < Q][:N]


def reverse(index: int) -> int:
    return int(f"{index:09b}"[::-1], 2)


def evaluate(polynomial: list[int], point: int) -> int:
    value = 0
    for coefficient in reversed(polynomial):
        value = (value * point + coefficient) % Q
    return value


def constant(name: str, values: list[int]) -> str:
    packed = sum(value << BITS * i for i, value in enumerate(values))
    width = BITS * len(values)
    return f"  localparam logic [{width - 1}:0] {name} = {width}'h{packed:x};\n"


def main() -> None:
    candidates = (pow(base, (Q - 1) // (2 * N), Q) for base in range(2, Q))
    root = next(candidate for candidate in candidates if pow(candidate, N, Q) == Q - 1)
    factors = [expand("a1"), expand("a2")]
    # The forward transform leaves the values at these points. The inverse leaves a factor n.
    points = [pow(root, 2 * reverse(i) + 1, Q) for i in range(N)]
    scale = MONTGOMERY * pow(N, -1, Q)
    transformed = [evaluate(a, point) * scale % Q for a in factors for point in points]
    twiddles = [pow(root, reverse(i), Q) * MONTGOMERY % Q for i in range(N)]
    Path(sys.argv[1]).write_text(
        "// Written by write_tables.py.\n"
        "package tables;\n"
        "  /* verilator lint_off UNUSEDPARAM */\n"
        + constant("FACTORS", factors[0] + factors[1])
        + constant("TRANSFORMED_FACTORS", transformed)
        + constant("TWIDDLES", twiddles)
        + "  /* verilator lint_on UNUSEDPARAM */\n"
        "endpackage\n"
    )


if __name__ == "__main__":
    main()
