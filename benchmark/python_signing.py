#!/usr/bin/env python3
"""Times a signature from Python beside one from C++, and on two Python threads beside one.

C++'s time is that of `postern sweep`, in the command that the package carries. All take turns.
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import postern as pn

ROUNDS = 15
SIGNATURES = 1500
MESSAGE = bytes(32)


def cpp_ms(name: str) -> float:
    words = ["sweep", "--scheme", name, "--threads", "1", "--format", "jsonl"]
    row = subprocess.check_output([sys.executable, "-m", "postern", *words])
    return float(json.loads(row)["sign_ms"])


def median_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(SIGNATURES):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def seconds_on(threads: int, key: pn.SigningKey) -> float:
    def sign(count: int) -> None:
        for _ in range(count):
            key.sign(MESSAGE)

    with ThreadPoolExecutor(threads) as pool:
        start = time.perf_counter()
        list(pool.map(sign, [2 * SIGNATURES // threads] * threads))
        return time.perf_counter() - start


def one_round(name: str) -> dict[str, float]:
    key = pn.SigningKey.generate(pn.TrapdoorParams.named(name))
    rng = pn.Rng.from_os()
    cpp = cpp_ms(name)
    return {
        "C++, ms": cpp,
        "Python / C++": median_ms(lambda: key.sign(MESSAGE, rng)) / cpp,
        "the same without an rng": median_ms(lambda: key.sign(MESSAGE)) / cpp,
        "two threads' speed-up": seconds_on(1, key) / seconds_on(2, key),
    }


def main() -> None:
    for name in sys.argv[1:] or ["gpv-128", "ntru-128"]:
        rounds = [one_round(name) for _ in range(ROUNDS)]
        print(f"{name} on {pn.instruction_set()}, medians of {ROUNDS} rounds")
        for figure in rounds[0]:
            print(f"  {figure:<26}{statistics.median(each[figure] for each in rounds):.3f}")


if __name__ == "__main__":
    main()
