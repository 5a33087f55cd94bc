"""Copies SampleP and the mask of dropped digits, once for each fault.

plant_elliptic_faults.py OUTPUT HEADER HEADER SOURCE SOURCE
"""

import re
import sys
from pathlib import Path

from planting import write_copies

# The copies need classes of their own, and nothing else of the headers.
CLASS = re.compile(r"^class (?:PerturbationSampler|DigitMask) \{.*?^\};", re.MULTILINE | re.DOTALL)

WEIGHT = "weight = -centre_scale * s_b * s_b;"
S_T = "widths.top.value()"
WEIGHT_AT_S_T = f"weight = 1 / (1 / (alpha * alpha) - 1 / ({S_T} * {S_T}));"
CENTRE_AT_S_T = f"centre_scale = -alpha * alpha / ({S_T} * {S_T} - alpha * alpha);"
SHAPED = "{field, Stddev(e), digits * digits, &tag->gram(), precision}"
MEAN = "Stddev(std::sqrt(e * e - digits * digits * tag->matrix().squared_norm().to_double()))"
ALPHA = "params.gadget().stddev().value()"

# Name: the right text, and the wrong one.
FAULTS = {
    "top_width_in_covariance": (WEIGHT, WEIGHT_AT_S_T),
    "top_width_in_centre": (WEIGHT, WEIGHT + CENTRE_AT_S_T),
    "no_centre": (WEIGHT, WEIGHT + "centre_scale = 0;"),
    "mean_of_the_tag": (SHAPED, f"{{field, {MEAN}, 0, &tag->gram(), precision}}"),
    "lowest_digit_not_taken_off": (
        SHAPED,
        SHAPED.replace("digits * digits", f"digits * digits - {ALPHA} * {ALPHA}"),
    ),
}

paths = [Path(name) for name in sys.argv[2:]]
headers = "".join(path.read_text(encoding="utf-8") for path in paths if path.suffix == ".hpp")
write_copies(
    [path for path in paths if path.suffix == ".cpp"],
    FAULTS,
    namespace="postern::detail",
    header="trapdoor/elliptic_parts.hpp",
    table="std::map<std::string, EllipticParts> planted_elliptic_copies()",
    members="perturbations_of<SCOPE::PerturbationSampler>, masks_of<SCOPE::DigitMask>",
    preface="\n".join(["namespace postern::detail {", *CLASS.findall(headers), "}\n"]),
)
