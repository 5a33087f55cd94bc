"""Prints the cores' figures beside those of Howe et al., and fails if one misses its target."""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

ATTEMPTS = 3.17  # The mean for a signature.
TARGET_MHZ = 100
CORES = ("sign", "verify")


class Area(NamedTuple):
    luts: int
    flip_flops: int
    block_rams: float  # Of 18 kbit.
    dsps: int

    def __str__(self) -> str:
        return f"{self.luts:,} / {self.flip_flops:,} / {self.block_rams:g} / {self.dsps}"


class Slides(NamedTuple):
    multipliers: int
    cycles: int
    sign: Area
    verify: Area


class Target(NamedTuple):
    attempt: int
    verify: int
    area: Area  # Of either core.
    rival: Slides
    factor: float  # By which an attempt must beat the rival's cycles.


ONE = Slides(1, 1_835_540, Area(4447, 3345, 3, 6), Area(3714, 3023, 3, 6))
TWO = Slides(2, 917_771, Area(4828, 3790, 4, 8), Area(3917, 3253, 3, 8))
FOUR = Slides(4, 458_891, Area(5071, 3851, 4, 12), Area(4793, 3939, 3, 12))
EIGHT = Slides(8, 229_446, Area(6848, 5457, 4, 20), Area(6473, 5582, 3, 20))

TARGETS = {
    "lanes-1": Target(600_000, 570_000, Area(2500, 1500, 6, 2), ONE, 3.0),
    "lanes-2": Target(340_000, 310_000, Area(2900, 1900, 6, 4), TWO, 2.7),
    "lanes-4": Target(205_000, 175_000, Area(3600, 2600, 6, 8), FOUR, 2.2),
    "lanes-8": Target(140_000, 110_000, Area(5000, 4200, 6, 16), EIGHT, 1.6),
    "ntt": Target(80_000, 50_000, Area(2700, 1800, 8, 7), ONE, 23),
    "ntt-fast": Target(24_000, 22_000, Area(6200, 3300, 8, 7), EIGHT, 9.5),
}

# How many LUTs each of Yosys's Spartan-6 cells fills. A cell that is not listed is an error.
LUTS = {
    **dict.fromkeys(["INV", "SRL16E", "SRLC32E", "RAM32X1S", "RAM64X1S"], 1),
    **{f"LUT{inputs}": 1 for inputs in range(1, 7)},
    **dict.fromkeys(["RAM32X1D", "RAM64X1D", "RAM128X1S"], 2),
    **dict.fromkeys(["RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"], 4),
    **dict.fromkeys(["FDRE", "FDSE", "RAMB16BWER", "RAMB8BWER", "DSP48A1"], 0),
    **dict.fromkeys(["BUFG", "CARRY4", "MUXF7", "MUXF8"], 0),
}


def read_area(path: Path) -> Area:
    listing = path.read_text().split("Number of cells:")[-1]  # The whole hierarchy's.
    cells = {name: int(count) for name, count in re.findall(r"^ +(\S+) +(\d+)$", listing, re.M)}
    return Area(
        sum(LUTS[name] * count for name, count in cells.items()),
        cells["FDRE"] + cells.get("FDSE", 0),
        cells.get("RAMB16BWER", 0) + cells.get("RAMB8BWER", 0) / 2,
        cells["DSP48A1"],
    )


class Report:
    def __init__(self, folder: Path, designs: list[str], cores: list[str]) -> None:
        self.folder = folder
        self.targets = {design: TARGETS[design] for design in designs}
        self.cores = cores
        self.misses: list[str] = []

    def expect(self, holds: bool, figure: str, target: object) -> None:
        if not holds:
            self.misses.append(f"{figure} misses its target of {target}")

    def cycles(self) -> list[list[str]]:
        print(
            "Simulated cycles. A signature has 3.17 attempts. We infer that the slides count one."
        )
        heading = [
            "design",
            "attempt",
            "signature",
            "verify",
            "slides (multipliers)",
            "times fewer",
        ]
        rows = [[*heading, "secret key", "public key"]]
        for design, target in self.targets.items():
            cycles = json.loads((self.folder / f"{design}.cycles").read_text())
            attempt, verify = cycles["attempt"], cycles["verify"]
            signature = round(ATTEMPTS * attempt + cycles["rest"])
            most = round(ATTEMPTS * target.attempt)
            factor = target.rival.cycles / attempt
            self.expect(attempt <= target.attempt, f"{design}: {attempt} to try", target.attempt)
            self.expect(signature <= most, f"{design}: {signature} to sign", most)
            self.expect(verify <= target.verify, f"{design}: {verify} to verify", target.verify)
            self.expect(factor >= target.factor, f"{design}: the factor {factor}", target.factor)
            ours = [f"{count:,}" for count in (attempt, signature, verify)]
            theirs = f"{target.rival.cycles:,} ({target.rival.multipliers})"
            keys = [f"{cycles[key]:,}" for key in ("secret_key", "public_key")]
            rows.append([design, *ours, theirs, f"{factor:.1f}", *keys])
        return rows

    def area(self) -> list[list[str]]:
        print("LUT / FF / block RAM / DSP on a Spartan-6, as Yosys maps them. Nothing is placed.")
        rows = [["design", *(name for core in self.cores for name in (core, "slides"))]]
        for design, target in self.targets.items():
            rows.append([design])
            for core in self.cores:
                area = read_area(self.folder / f"{design}_{core}.area")
                fits = all(used <= most for used, most in zip(area, target.area, strict=True))
                self.expect(fits, f"{design} {core}: {area}", target.area)
                rows[-1] += [str(area), str(getattr(target.rival, core))]
        return rows

    def clock(self) -> list[list[str]]:
        print("MHz on an ECP5, as nextpnr estimates them. The slides' rates are for another chip.")
        rows = [["design", *self.cores]]
        for design in self.targets:
            rows.append([design])
            for core in self.cores:
                report = json.loads((self.folder / f"{design}_{core}.clock").read_text())
                (rate,) = (clock["achieved"] for clock in report["fmax"].values())
                self.expect(rate >= TARGET_MHZ, f"{design} {core}: {rate:.1f} MHz", TARGET_MHZ)
                rows[-1].append(f"{rate:.0f}")
        return rows


def print_rows(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the build left its measurements")
    parser.add_argument("designs", nargs="+", choices=TARGETS)
    parser.add_argument("--tables", nargs="+", choices=["cycles", "area", "clock"], required=True)
    parser.add_argument("--cores", nargs="+", choices=CORES, default=CORES)
    arguments = parser.parse_args()
    report = Report(arguments.folder, arguments.designs, arguments.cores)
    for table in arguments.tables:
        print_rows(getattr(report, table)())
    if report.misses:
        sys.exit("\n".join(report.misses))


if __name__ == "__main__":
    main()
