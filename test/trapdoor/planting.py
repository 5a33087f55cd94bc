"""Copies real sources once for each fault, with one string replaced, in a namespace of its own."""

import re
import sys
from pathlib import Path

INCLUDE = re.compile(r"^#include .*", re.MULTILINE)


def planted(text: str, name: str, right: str, wrong: str) -> str:
    if text.count(right) != 1:
        sys.exit(
            f"the sources hold {right!r} {text.count(right)} times, not once; "
            f"bring {name} in {sys.argv[0]} up to date"
        )
    return text.replace(right, wrong)


def write_copies(  # noqa: PLR0913
    originals: list[Path],
    faults: dict[str, tuple[str, str]],
    *,
    namespace: str,
    header: str,
    table: str,
    members: str,
    preface: str = "",
) -> None:
    """Writes the copies, and an unchanged one, to the file that the first argument names.

    `faults` gives the right and the wrong text of each. `header` declares the function `table`,
    which maps each name to the `members` of its copy, where SCOPE stands for the copy's namespace.
    """
    text = preface + "".join(path.read_text(encoding="utf-8") for path in originals)
    # The originals stay out, or argument-dependent lookup would find them beside the copies.
    includes = {
        line for line in INCLUDE.findall(text) if not any(path.name in line for path in originals)
    }
    text = INCLUDE.sub("", text).replace("#pragma once", "")
    copies = {"unchanged": text} | {name: planted(text, name, *faults[name]) for name in faults}

    parts = [*sorted(includes), f'#include "{header}"']
    entries = []
    for name, copy in copies.items():
        scope = f"{namespace}::{name}"
        parts.append(copy.replace(f"namespace {namespace}", f"namespace {scope}"))
        entries.append(f'{{"{name}", {{{members.replace("SCOPE", scope)}}}}},')
    parts += ["namespace postern::test {", f"{table} {{", "return {", *entries, "};", "}", "}\n"]
    Path(sys.argv[1]).write_text("\n".join(parts), encoding="utf-8")
