"""Verifies the stored GPV signatures by docs/formats.md alone: verify_from_manual.py FOLDER"""

import hashlib
import json
import math
import struct
import sys
from pathlib import Path

MESSAGE = b"Stored once, and read by every later build."


def framed(*fields):
    fields = [struct.pack("<Q", f) if isinstance(f, int) else f for f in (b"postern/1", *fields)]
    return b"".join(struct.pack("<Q", len(field)) + field for field in fields)


def expand(moduli, count, *fields):
    """`count` coefficients, modulo the product of the moduli."""
    total, values = math.prod(moduli), [0] * count
    for index, q in enumerate(moduli):
        bits = (q - 1).bit_length()
        width = -(-bits // 8)
        stream = hashlib.shake_256(framed(*fields, index)).digest(width * (4 * count + 200))
        words = (stream[at : at + width] for at in range(0, len(stream), width))
        kept = [x for word in words if (x := int.from_bytes(word, "little") % 2**bits) < q]
        unit = total // q * pow(total // q, -1, q)
        values = [(value + unit * kept[i]) % total for i, value in enumerate(values)]
    return values


def public_digest(params, seed, rest):
    moduli = params["moduli"]
    values = [x for row in rest for entry in row for x in entry]
    limbs = b"".join(
        struct.pack("<Q", (x % q >> shift) % 2**60)
        for q in moduli
        for shift in range(0, q.bit_length(), 60)
        for x in values
    )
    leaves = (hashlib.sha256(limbs[at : at + 2**18]).digest() for at in range(0, len(limbs), 2**18))
    fields = [params["n"], params["rank"], len(moduli)]
    elliptic = "bottom_stddev" in params
    fields += [
        params["dropped_digits"],
        params["trapdoor_rows"],
        params["statistical"] + 2 * elliptic,
    ]
    fields += [b"%d" % x for x in (*moduli, params["base"], params["squared_norm_bound"])]
    reals = [params[name] for name in ("trapdoor_stddev", "trapdoor_cap", "stddev")]
    if elliptic:
        reals += [
            params["bottom_stddev"],
            params.get("tag_bound", 1),
            params.get("error_stddev", 0),
        ]
    fields += [struct.pack("<d", x) for x in reals]
    return hashlib.shake_256(framed(b"public digest", *fields, seed, b"".join(leaves))).digest(32)


def coefficient_of_product(a, b, i):
    return sum(a[j] * b[i - j] * (1 if j <= i else -1) for j in range(len(a)))


def parts_of(key):
    """Its parameters, its seed, and the columns of its matrix after the identity."""
    params = key["parameters"]
    if params.get("family") == "ntru":
        width = math.sqrt(params["moduli"][0] / (2 * params["n"]))
        fixed = {"rank": 1, "dropped_digits": 0, "trapdoor_rows": 2, "statistical": 0, "base": 0}
        return params | fixed | {"trapdoor_stddev": width}, b"", key["h"]
    seed = bytes.fromhex(key["seed"])
    uniform = [x for row in key["uniform"] for entry in row for x in entry]
    assert uniform == expand(params["moduli"], len(uniform), b"public matrix", seed)
    return params, seed, [a + b for a, b in zip(key["uniform"], key["block"], strict=True)]


def verifies(key, signature, message):
    params, seed, rest = parts_of(key)
    n, rank, moduli = params["n"], params["rank"], params["moduli"]
    digest = public_digest(params, seed, rest)
    assert digest.hex() == key["public_digest"]

    mu = hashlib.shake_256(framed(b"gpv message", digest, b"samples") + message).digest(64)
    target = expand(moduli, rank * n, b"gpv target", bytes.fromhex(signature["salt"]), mu)
    tail = [row[0] for row in signature.get("tail") or signature["top"] + signature["bottom"]]
    squares, q = sum(x * x for entry in tail for x in entry), math.prod(moduli)
    for at, u in enumerate(target):
        pairs = zip(rest[at // n], tail, strict=True)
        head = (u - sum(coefficient_of_product(a, x, at % n) for a, x in pairs)) % q
        squares += min(head, q - head) ** 2
    return squares <= params["squared_norm_bound"]


paths = sorted(Path(sys.argv[1]).glob("gpv*/signature.json"))
assert len(paths) >= 10
for path in paths:
    pair = [json.loads(file.read_text()) for file in (path.with_stem("verifying-key"), path)]
    assert verifies(*pair, MESSAGE), path
    assert not verifies(*pair, b"another message"), path
