#!/usr/bin/env python3
"""Times a signature from Python beside one from C++, and on two Python threads beside one.

C++'s time is that of `postern sweep`, in the command that the package carries. Two processes show
the most that the machine gives. All take short turns, so that they meet the same noise.
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache

import postern as pn

ROUNDS = 41
TURN_SECONDS = 0.04
MESSAGE = bytes(32)


@cache
def key_of(name: str) -> pn.SigningKey:
    return pn.SigningKey.generate(pn.TrapdoorParams.named(name))


def cpp_ms(name: str) -> float:
    words = ["sweep", "--scheme", name, "--threads=1", f"--min-time={TURN_SECONDS}"]
    row = subprocess.check_output([sys.executable, "-m", "postern", *words, "--format=jsonl"])
    return float(json.loads(row)["sign_ms"])


def median_ms(work: Callable[[], object]) -> float:
    times: list[float] = []
    end = time.perf_counter() + TURN_SECONDS
    while (start := time.perf_counter()) < end:
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def signatures_until(end: float, name: str) -> int:
    key, count = key_of(name), 0
    while time.monotonic() < end:
        key.sign(MESSAGE)
        count += 1
    return count


def signatures_in_a_turn(pool: Executor, workers: int, name: str) -> int:
    end = time.monotonic() + 2 * TURN_SECONDS
    return sum(pool.map(signatures_until, [end] * workers, [name] * workers))


def one_round(name: str, threads: Executor, processes: Executor) -> dict[str, float]:
    key, rng = key_of(name), pn.Rng.from_os()
    cpp = cpp_ms(name)
    figures = {
        "C++, ms": cpp,
        "Python / C++": median_ms(lambda: key.sign(MESSAGE, rng)) / cpp,
        "the same without an rng": median_ms(lambda: key.sign(MESSAGE)) / cpp,
    }
    for kind, pool in (("threads", threads), ("processes", processes)):
        alone = signatures_in_a_turn(pool, 1, name)
        figures[f"speed-up of two {kind}"] = signatures_in_a_turn(pool, 2, name) / max(alone, 1)
    return figures


def main() -> None:
    with ProcessPoolExecutor(2) as processes, ThreadPoolExecutor(2) as threads:
        processes.submit(int).result()  # It forks before there are threads.
        for name in sys.argv[1:] or ["gpv-128", "ntru-128"]:
            rounds = [one_round(name, threads, processes) for _ in range(ROUNDS)]
            print(f"{name} on {pn.instruction_set()}, medians of {ROUNDS} rounds")
            for figure in rounds[0]:
                print(f"  {figure:<27}{statistics.median(each[figure] for each in rounds):.3f}")


if __name__ == "__main__":
    main()
