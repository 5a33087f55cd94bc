"""Copies the reference samplers, once for each erratum: plant_errata.py OUTPUT HEADER..."""

import sys
from pathlib import Path

from planting import write_copies

# The printed Perturb draws integers z for which w = L^T z is spherical, and returns L L^T z = L w.
# Its beta has h_i where L^T needs h_(i+1). That is mended here, so that only narrowness is planted.
DISCRETE_PERTURBATION = """Real beta = 0;
  for (std::size_t i = 0; i < k; ++i) {
    const Real z = Real(RejectionSampler()(sigma / l[i], beta / l[i], rng));
    w[i] = l[i] * z - beta;
    if (i + 1 < k) beta = -z * h[i + 1];
  }"""

# Name: the right text, and the wrong one.
ERRATA = {
    "rows_swapped": (
        "const Real z = 1 / (1 / alpha2 - 1 / s2);",
        "std::swap(e, r); const Real z = 1 / (1 / alpha2 - 1 / s2);",
    ),
    "alpha_is_two_sigma": (
        "sample_pz<Real>(s, alpha,",
        "sample_pz<Real>(s, Stddev(2 * Stddev::smoothing().value()),",
    ),
    "f1_without_adjoint": ("sample_2z(f0, adjoint(f1),", "sample_2z(f0, f1,"),
    "b_without_adjoint": ("e[i] * adjoint(r[i])", "e[i] * r[i]"),
    "b_with_adjoint_on_e": ("e[i] * adjoint(r[i])", "adjoint(e[i]) * r[i]"),
    "centre_subtracted": ("c[i] + Real(z[k - 1]) * d[i]", "c[i] - Real(z[k - 1]) * d[i]"),
    "discrete_perturbation": (
        "for (std::size_t i = 0; i < k; ++i) w[i] = sigma * standard_normal<Real>(rng);",
        DISCRETE_PERTURBATION,
    ),
}

write_copies(
    [Path(name) for name in sys.argv[2:]],
    ERRATA,
    namespace="postern::reference",
    header="trapdoor/samplers.hpp",
    table="std::map<std::string, ReferenceFunctions> planted_copies()",
    members="SCOPE::sample_g<double>, SCOPE::sample_pz<double>, SCOPE::gauss_samp<double>",
)
