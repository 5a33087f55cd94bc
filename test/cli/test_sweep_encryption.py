"""Sweeps of the encryption schemes, mostly at the level 0, where the rings are small."""

import unittest

from test_sweep import SWEEP, SweepTest, csv_rows, points

TOYS = f"{SWEEP} --security 0"
MEASURED = [
    "n",
    "modulus_bits",
    "rank",
    "security_bits",
    "log2_noise",
    "log2_failure",
    "setup_ms",
    "encapsulate_ms",
    "decapsulate_ms",
    "public_key_bytes",
    "secret_key_bytes",
    "ciphertext_bytes",
]


class Encryption(SweepTest):
    def test_a_flag_applies_to_the_schemes_that_take_it(self) -> None:
        schemes = "KEM_128,ibe-128,ibe,tag-ibe,hibe,cp-abe,kp-abe"
        rows = self.rows(f"{TOYS} --scheme {schemes} --depth 1,2 --attribute-count 2")
        self.assertEqual(
            [(r["scheme"], r["security"], r["depth"], r["attribute_count"]) for r in rows],
            [
                ("kem-128", None, None, None),
                ("ibe-128", None, None, None),
                ("ibe", 0, None, None),
                ("tag-ibe", 0, None, None),
                ("hibe", 0, 1, None),
                ("hibe", 0, 2, None),
                ("cp-abe", 0, None, 2),
                ("kp-abe", 0, 1, 2),
                ("kp-abe", 0, 2, 2),
            ],
        )
        for row in rows:
            self.assertEqual(row["status"], "ok", row["reason"])
            self.assertNotIn(None, [row[name] for name in MEASURED])
            self.assertEqual(row["extract_ms"] is None, row["scheme"] == "kem-128")

    def test_sizes_are_those_of_files(self) -> None:
        small, large = self.rows(f"{TOYS} --scheme cp-abe --attribute-count 2,3")
        self.postern("keygen --scheme cp-abe --security 0 --attributes a1,a2,a3 --out key")
        self.assertEqual(large["public_key_bytes"], len(self.files()["key.pub"]))
        self.assertLess(small["ciphertext_bytes"], large["ciphertext_bytes"])

    def test_a_ring_takes_the_place_of_the_search(self) -> None:
        named, *own = self.rows(f"{SWEEP} --scheme kem-128,ibe --n 256 --bits 14,40 --base 4")
        self.assertEqual((named["status"], named["bits"]), ("ok", None))
        self.assertEqual([row["status"] for row in own], ["impossible", "ok"])
        self.assertEqual([own[1][name] for name in ("n", "modulus_bits", "base")], [256, 40, 4])
        (row,) = self.rows(f"{SWEEP} --scheme ibe --n 256 --bits 40 --security 128")
        self.assertEqual(row["status"], "impossible")

    def test_a_modulus_takes_the_place_of_the_bits(self) -> None:
        rows = self.rows(f"{SWEEP} --scheme ibe --n 256 --modulus 2^40,12289x786433x7681")
        self.assertEqual([(r["status"], r["modulus_bits"]) for r in rows], [("ok", 40), ("ok", 47)])
        self.assertEqual(rows[0]["point"], f"ibe security=0 n=256 modulus={2**40} threads=1")
        self.refused(f"{SWEEP} --scheme ibe --n 256 --modulus 2^40 --primes 1", "both choose")

    def test_the_kinds_of_trapdoor_stand_side_by_side(self) -> None:
        rows = self.rows(f"{TOYS} --scheme ibe,tag-ibe --family gadget,ntru --elliptic no,yes")
        self.assertEqual(
            [(r["scheme"], r["family"], r["elliptic"], r["status"]) for r in rows],
            [
                ("ibe", "gadget", "no", "ok"),
                ("ibe", "gadget", "yes", "ok"),
                ("ibe", "ntru", None, "ok"),
                ("tag-ibe", "gadget", "no", "ok"),
                ("tag-ibe", "gadget", "yes", "impossible"),
                ("tag-ibe", "ntru", None, "impossible"),
            ],
        )
        self.assertIn("choose the gadget family", rows[-1]["reason"])
        self.assertLess(rows[2]["ciphertext_bytes"], rows[0]["ciphertext_bytes"] / 2)

    def test_the_flags_of_a_gadget_pass_over_ntru(self) -> None:
        ring = "--n 256 --bits 32 --base 4,16 --family ntru,gadget"
        rows = self.rows(f"{SWEEP} --scheme ntru-ibe-128,ibe {ring}")
        self.assertEqual(
            [(r["family"], r["base"], r["status"]) for r in rows],
            [("ntru", None, "ok"), ("ntru", None, "ok"), ("gadget", 4, "ok"), ("gadget", 16, "ok")],
        )
        self.assertLessEqual(rows[0]["ciphertext_bytes"], 3550)
        self.assertAlmostEqual(rows[0]["log2_measured_noise"], rows[0]["log2_noise"], delta=0.25)

    def test_the_family_may_repeat_that_of_named_sets(self) -> None:
        rows = self.rows(f"{SWEEP} --scheme ibe-128,ntru-ibe-128 --family ntru,gadget")
        self.assertEqual(points(rows), ["ibe-128 threads=1", "ntru-ibe-128 threads=1"])

    def test_a_kind_has_a_column_only_when_it_is_given(self) -> None:
        self.postern(f"{TOYS} --scheme ibe --out rows.csv")
        before = self.files()["rows.csv"]
        self.assertFalse({"family", "elliptic", "bottom_stddev"} & set(csv_rows(before)[0]))
        self.postern(f"{TOYS} --scheme ibe --family gadget,ntru --out rows.csv --resume")
        (row,) = csv_rows(self.files()["rows.csv"].removeprefix(before))
        self.assertEqual(row["point"], "ibe security=0 family=ntru threads=1")

    def test_the_table_has_the_axes_in_use(self) -> None:
        _machine, header, row = self.postern(f"{TOYS} --scheme hibe").stdout.decode().splitlines()
        self.assertEqual(header.split()[:4], ["scheme", "security", "depth", "n"])
        self.assertLessEqual(set(MEASURED), set(header.split()))
        self.assertEqual(len(row), len(header))

    def test_a_default_is_the_same_point_when_it_is_named(self) -> None:
        for flags in (
            "--scheme hibe,kp-abe --security 0",
            "--scheme hibe --security 0 --depth 2",
            "--scheme kp-abe --security 0 --depth 3 --attribute-count 4",
            "--scheme ibe",
            "--scheme ibe --security 128",
            "--scheme ibe --n 256 --bits 40",
            "--scheme ibe --n 256 --bits 40 --security 0 --base 2",
        ):
            self.postern(f"{SWEEP} {flags} --out rows.csv --resume")
        self.assertEqual(
            points(csv_rows(self.files()["rows.csv"])),
            [
                "hibe security=0 depth=2 threads=1",
                "kp-abe security=0 depth=3 attribute_count=4 threads=1",
                "ibe security=128 threads=1",
                "ibe security=0 n=256 bits=40 threads=1",
            ],
        )

    def test_a_file_of_the_other_kind_gets_a_longer_header(self) -> None:
        lines = {"sign_ms": "--n 8 --bits 20", "setup_ms": "--scheme kem-128"}
        for first, second in (("sign_ms", "setup_ms"), ("setup_ms", "sign_ms")):
            self.postern(f"{SWEEP} {lines[first]} --out rows.csv --force")
            self.postern(f"{SWEEP} {lines[second]} --out rows.csv --resume")
            (row,) = csv_rows(self.files()["rows.csv"].split(b"\n", 2)[2])
            self.assertGreater(float(row[second]), 0)

    def test_signatures_keep_their_times_under_any_other_header(self) -> None:
        failed = self.postern(f"{SWEEP} --scheme ibe --n 256 --bits 14 --format csv").stdout
        header = failed.splitlines(keepends=True)[0]
        own = b"point,status\ngpv n=8 bits=21 threads=1,ok\n"
        for saved in (
            failed,
            header,
            own + header,
            own + b"ibe security=0 threads=1,impossible\n",
            own + b"ibe security=0 threads=1,outlier\n",
            b"point,status\ngpv length=8 threads=1,ok\n",
        ):
            with self.subTest(saved):
                self.write("rows.csv", saved)
                result = self.postern(f"{SWEEP} --n 8 --bits 20 --out rows.csv --resume")
                self.assertIn(b"longer header", result.stderr)
                (row,) = csv_rows(self.files()["rows.csv"].removeprefix(saved))
                self.assertGreater(float(row["sign_ms"]), 0)

    def test_bad_flags_stop_it_before_the_first_row(self) -> None:
        for flags, cause in {
            "--scheme gpv-128,ibe": "mixes the signature gpv-128 with the encryption scheme ibe",
            "--scheme gpv-128 --depth 2": "--depth is for encryption",
            "--security 128": "--security is for encryption",
            "--scheme kem-128,ibe --depth 2": "hibe, kp-abe",
            "--scheme kem-128 --n 256 --bits 20": "--n is not for kem-128",
            "--scheme ibe --n 256": "--bits",
            "--scheme ibe-128 --family ntru": "--family is not for ibe-128",
            "--scheme ibe --family ntru --elliptic": "--elliptic is not for NTRU",
            "--scheme ibe --bottom-stddev 90": "needs a ring",
            "--scheme cp-abe --attribute-count many": "'many'",
        }.items():
            with self.subTest(flags):
                self.refused(f"{SWEEP} {flags} --out rows.csv", cause)


if __name__ == "__main__":
    unittest.main()
