#!/usr/bin/env python3
"""Checks the syntax of a build's sources with any compiler, and names those it rejects."""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Most sources spend two thirds of their time in these, so they are parsed once. That hides a
# missing include of one, which only a real build shows.
COMMON_HEADERS = ("algorithm", "filesystem", "functional", "memory", "span", "sstream", "vector")


def preprocessor_flags(command: str) -> list[str]:
    """The macros and include folders of a compiler's command line."""
    words = shlex.split(command)
    return [
        word
        for before, word in zip(words, words[1:], strict=False)
        if word.startswith(("-D", "-I", "-isystem")) or before == "-isystem"
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="the folder to check, such as src")
    parser.add_argument("build", type=Path, help="a folder with compile_commands.json")
    parser.add_argument("compiler", nargs="+", help="the compiler and its flags, after --")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()

    entries = json.loads((arguments.build / "compile_commands.json").read_text())
    flags = {
        entry["file"]: preprocessor_flags(entry["command"])
        for entry in entries
        if Path(entry["file"]).resolve().is_relative_to(arguments.sources.resolve())
    }
    if not flags:
        sys.exit(
            f"{arguments.build} compiles nothing in {arguments.sources}; choose another folder"
        )

    compiler = [*arguments.compiler, "-std=c++20"]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.jobs) as pool:
        common = Path(folder, "common.hpp")
        common.write_text("".join(f"#include <{header}>\n" for header in COMMON_HEADERS))
        subprocess.run([*compiler, common, "-o", f"{common}.gch"], check=True)

        def is_rejected(source: str) -> bool:
            command = [*compiler, "-fsyntax-only", "-include", str(common), *flags[source], source]
            return subprocess.run(command).returncode != 0

        verdicts = zip(flags, pool.map(is_rejected, flags), strict=True)
        sys.exit("\n".join(source for source, rejected in verdicts if rejected) or 0)


if __name__ == "__main__":
    main()
