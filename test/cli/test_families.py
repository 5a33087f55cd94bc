"""The flags that choose a kind of trapdoor: --family, --elliptic and --bottom-stddev."""

import json
import math
import unittest

from harness import CommandTest

QUICK = "--threads 1 --repeats 1 --min-time 0 --format jsonl"


class Families(CommandTest):
    def facts(self, line):
        return json.loads(self.postern(f"{line} --json").stdout)

    def lines(self, line, stdin=b""):
        return [json.loads(row) for row in self.postern(line, stdin=stdin).stdout.splitlines()]

    def test_the_chosen_sets_sign_within_their_sizes(self):
        self.write("message", b"text")
        goals = {"--elliptic": 7150, "--elliptic --approximate": 4250, "--family ntru": 760}
        for goal, most in goals.items():
            chosen = self.facts(f"params --security 128 {goal}")
            self.assertGreaterEqual(chosen["security_bits"], 128)
            self.postern(f"keygen {chosen['flags']} --out key --force")
            self.postern("sign --key key.key message --force")
            self.postern("verify --key key.pub message")
            self.assertLessEqual(len(self.files()["message.sig"]), most)
            stored = self.facts("inspect key.key")
            for name in ("family", "stddev", "norm_bound", "bottom_stddev"):
                self.assertEqual(stored.get(name), chosen.get(name))

    def test_a_kind_alone_takes_the_default_set(self):
        ntru = self.facts("params --family NTRU")
        self.assertEqual(ntru["scheme"], "ntru-128")
        self.assertAlmostEqual(ntru["forgery_bits"], 100.7, delta=0.05)
        self.assertAlmostEqual(ntru["direct_forgery_bits"], 128.5, delta=0.05)
        elliptic = self.facts("params --elliptic")
        self.assertEqual((elliptic["scheme"], elliptic["modulus"]), ("gpv", "16760833"))
        self.assertAlmostEqual(elliptic["stddev"], 67039, delta=1)
        self.assertEqual(self.facts("params --bottom-stddev 200")["bottom_stddev"], 200)
        self.postern("keygen --scheme ntru-256 --out key")  # It needs no --insecure.
        for flags in ("--family ntru", "--elliptic --scheme gpv-approx-128"):
            self.assertIn(b"valid", self.postern(f"demo {flags}").stdout)

    def test_what_a_family_lacks_is_refused(self):
        ring = "--family ntru --n 16 --bits 14"
        for flag in ("--delegate 1", "--tag-weight 3", "--gadget", "--elliptic", "--base 8"):
            self.refused(f"sample {ring} {flag}", "gadget family")
        self.refused(f"sample {ring} --perturbation cholesky", "gadget family")
        self.refused("keygen --scheme ntru-128 --elliptic --out key", "gadget family")
        self.refused("keygen --scheme gpv-128 --family ntru --out key", "cannot change")
        self.refused("keygen --scheme bliss-1 --elliptic --out key", "cannot change")
        self.refused("keygen --family hawk --out key", "gadget, ntru")
        self.refused("keygen --family ntru --n 512 --modulus 2^24 --out key", "one prime")
        self.refused("params --security 128 --family ntru --approximate", "gadget family")
        self.refused("sweep --scheme ntru-128 --elliptic", "not for NTRU")
        self.refused(f"sweep {ring} --base 8", "not for NTRU")
        self.refused("sweep --scheme gpv-128 --family ntru", "cannot change")
        self.refused(f"sample {ring} --g-sampler klein", "gadget family")
        self.refused("sweep --elliptic no --bottom-stddev 200", "makes every point elliptic")
        self.refused("sweep --elliptic=", "no, yes")
        self.refused("sweep --scheme ibe-128 --elliptic", "choose one of ibe\n")
        self.refused("sweep --scheme ntru-128 --g-sampler klein", "gadget family")

    def test_an_ntru_transcript_has_a_third_block(self):
        head, first = self.lines("sample --family ntru --n 4 --modulus 97")
        (one, h, zero), (g, minus_f) = head["public"][0], (row[0] for row in head["trapdoor"])
        self.assertEqual((one, zero, head["base"]), ([1, 0, 0, 0], [0] * 4, 2))

        def image(x0, x1):
            product = [sum(h[j] * x1[i - j] * (-1) ** (j > i) for j in range(4)) for i in range(4)]
            return [(a + b) % 97 for a, b in zip(x0, product, strict=True)]

        self.assertEqual(image(g, minus_f), zero)
        self.assertEqual([image(*first["x"][:2])], first["u"])
        self.assertEqual(len(first["x"]), 3)

    def test_a_truncated_gadget_takes_targets_and_tags(self):
        flags = "--n 4 --bits 20 --base 8 --drop 3"
        self.refused(f"sample {flags} --targets -", "add --elliptic", b"[1,2,3,4]\n")
        plain = self.facts(f"params {flags} --elliptic")
        head, first = self.lines(f"sample {flags} --elliptic --targets -", b"[1,2,3,4]\n")
        self.assertEqual(first["u"], [[1, 2, 3, 4]])
        self.assertAlmostEqual(
            head["stddev"][0], math.hypot(plain["stddev"], plain["error_stddev"])
        )
        self.assertEqual(head["stddev"][1:], [plain["stddev"], *[plain["bottom_stddev"]] * 4])
        tagged = self.lines(f"sample {flags} --elliptic --tag-weight 3")[0]
        self.assertGreater(tagged["stddev"][0], 2.5 * head["stddev"][0])

    def test_one_sweep_has_every_kind_side_by_side(self):
        line = f"sweep --n 64 --bits 20 --base 8 --family gadget,ntru --elliptic no,yes {QUICK}"
        rows = self.lines(line)
        self.assertEqual(
            [(row["family"], row["elliptic"], row["base"], row["status"]) for row in rows],
            [("gadget", "no", 8, "ok"), ("gadget", "yes", 8, "ok"), ("ntru", None, None, "ok")],
        )
        sizes = [row["signature_bytes"] for row in rows]
        self.assertEqual(sizes, sorted(sizes, reverse=True))
        self.postern(f"{line} --out rows.jsonl")
        before = self.files()
        self.postern(f"{line} --out rows.jsonl --resume")
        self.assertEqual(self.files(), before)

    def test_named_sets_take_a_kind_in_a_sweep(self):
        points = [row["point"] for row in self.lines(f"sweep --family gadget,ntru {QUICK}")]
        self.assertEqual(points, ["gpv-128 threads=1", "ntru-128 threads=1"])
        rows = self.lines(f"sweep --scheme gpv-128,ntru-128 --elliptic {QUICK}")
        self.assertEqual([row["elliptic"] for row in rows], ["yes", None])
        self.assertNotIn("family", rows[0])
        rows = self.lines(f"sweep --scheme ntru-ibe-128 --family ntru {QUICK}")
        self.assertEqual([row["family"] for row in rows], ["ntru"])

    def test_naming_the_usual_precision_makes_no_new_point(self):
        line = f"sweep --scheme gpv-128,ntru-128 --elliptic no,yes {QUICK} --out rows --resume"
        self.postern(line)
        self.postern(f"{line} --precision high")
        points = [json.loads(row)["point"] for row in self.files()["rows"].splitlines()]
        self.assertEqual(points[3:], ["gpv-128 elliptic=yes precision=high threads=1"])


if __name__ == "__main__":
    unittest.main()
