"""Copies the NTRU samplers, once for each fault: plant_ntru_faults.py OUTPUT SOURCE..."""

import sys
from pathlib import Path

from planting import write_copies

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

write_copies(
    [Path(name) for name in sys.argv[2:]],
    FAULTS,
    namespace="postern::detail",
    header="trapdoor/ntru_scores.hpp",
    table="std::map<std::string, NtruMethods> planted_ntru_copies()",
    members="SCOPE::make_ntru_slot_sampler, SCOPE::make_ntru_tree_sampler",
)
