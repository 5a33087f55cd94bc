"""Copies the NTRU samplers, once for each fault: plant_ntru_faults.py OUTPUT SOURCE...

Each copy is the text of the real sources with one string replaced, in a namespace of its own.
The output defines planted_ntru_copies() of ntru_scores.hpp.
"""

import re
import sys
from pathlib import Path

INCLUDE = re.compile(r"^#include .*", re.MULTILINE)

STEPS = """std::optional step0 = Method::make({});
  std::optional step1 = Method::make({});"""
VARIANCES = ("s * s * slots.inverse_d", "s * s / (q * q) * slots.d")
SPHERICAL = "slots.d.field().constant(s * s / q)"
L = "(big_f * f.adjoint() + big_g * g.adjoint()) * inverse_d"
ROOT = "const std::optional<SlotMatrix> root ="

# Name: the right text, and the wrong one.
FAULTS = {
    "q_for_d": (STEPS.format(*VARIANCES), STEPS.format(SPHERICAL, SPHERICAL)),
    "variances_swapped": (STEPS.format(*VARIANCES), STEPS.format(*reversed(VARIANCES))),
    "l_left_out": (L, "field.constant(0)"),
    "l_conjugated": (L, f"({L}).adjoint()"),
    "rounding_not_taken_off": ("kRounded = kNarrowEta *", "kRounded = 0 *"),
    "f1_without_adjoint": (
        "const auto [f0, f1] = split_nodes(fft, f, degree);",
        "auto [f0, f1] = split_nodes(fft, f, degree); f1 = adjoint(f1);",
    ),
    "negative_variance_as_zero": (
        ROOT,
        f"for (double& v : variances(0)) v = std::max(v, kRounded + 1e-9);\n{ROOT}",
    ),
}


def planted(text: str, name: str) -> str:
    right, wrong = FAULTS[name]
    if text.count(right) != 1:
        sys.exit(
            f"the NTRU samplers hold {right!r} {text.count(right)} times, not once; "
            f"bring {name} in {__file__} up to date"
        )
    return text.replace(right, wrong)


def source(originals: list[Path]) -> str:
    text = "".join(path.read_text(encoding="utf-8") for path in originals)
    includes = {
        line for line in INCLUDE.findall(text) if not any(path.name in line for path in originals)
    }
    text = INCLUDE.sub("", text).replace("#pragma once", "")
    copies = {"unchanged": text} | {name: planted(text, name) for name in FAULTS}

    parts = [*sorted(includes), '#include "trapdoor/ntru_scores.hpp"']
    entries = []
    for name, copy in copies.items():
        scope = f"postern::detail::{name}"
        parts.append(copy.replace("namespace postern::detail", f"namespace {scope}"))
        functions = f"{scope}::make_ntru_slot_sampler, {scope}::make_ntru_tree_sampler"
        entries.append(f'{{"{name}", {{{functions}}}}},')
    parts.append("namespace postern::test {")
    parts.append("std::map<std::string, NtruMethods> planted_ntru_copies() {")
    return "\n".join([*parts, "return {", *entries, "};", "}", "}\n"])


Path(sys.argv[1]).write_text(source([Path(name) for name in sys.argv[2:]]), encoding="utf-8")
