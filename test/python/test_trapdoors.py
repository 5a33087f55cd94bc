"""Samplers, trapdoors, the estimator and signatures: each argument reaches the library."""

import math

import numpy as np
import pytest

import postern as pn

KINDS = {
    "gadget": {"degree": 16, "modulus_bits": 20, "base": 4},
    "plain": {"degree": 1, "moduli": [2**12], "rank": 4, "construction": "statistical"},
    "rns": {"degree": 8, "modulus_bits": 17, "prime_count": 2, "trapdoor_stddev": 3},
    "elliptic": {"degree": 16, "modulus_bits": 20, "bottom_stddev": 30},
    "truncated": {"degree": 16, "modulus_bits": 24, "elliptic": True, "dropped_digits": 3},
    "ntru": {"degree": 16, "modulus_bits": 14, "family": "ntru"},
}


def assert_width(samples, stddev):
    values = np.asarray(samples, float)
    assert abs(np.sqrt(np.mean(values**2)) / stddev - 1) < 5 / math.sqrt(2 * values.size)


@pytest.mark.parametrize("kind", KINDS)
def test_preimages_have_the_widths_of_their_parameters(kind, rng):
    params = pn.TrapdoorParams(**KINDS[kind])
    matrix, trapdoor = pn.generate_trapdoor(params, rng)
    targets = pn.sample_uniform(params.ring, params.rank, 300, rng)
    x = trapdoor.sample_preimage(targets, rng)
    assert matrix @ x == targets
    assert_width(x[: params.rank], math.hypot(params.stddev, params.error_stddev))
    assert_width(x[-1], KINDS[kind].get("bottom_stddev", params.bottom_stddev))
    assert matrix @ pn.ShortMatrix(x.to_numpy()) == targets


def test_samplers_have_their_widths(rng):
    ring = pn.Ring(256, [2**1020])
    assert_width(pn.sample_gaussian(ring, 4, 4, rng, stddev=pn.stddev_from_s(10)), 3.9894)
    assert_width(pn.sample_gaussian(ring, 2, 2, rng, stddev=2**1010).to_numpy() >> 1000, 2**10)
    assert_width(pn.sample_binary(ring, 4, 4, rng), math.sqrt(1 / 2))
    assert_width(pn.sample_ternary(ring, 4, 4, rng), math.sqrt(2 / 3))
    assert pn.sample_fixed_weight(ring, 2, 1, rng, weight=7).to_numpy().sum() == 7
    assert_width(pn.sample_normal(4000, rng), 1)
    centres = np.linspace(-1e6, 1e6, 8000)[::2]
    assert_width(pn.IntegerGaussian(stddev=5).sample_around(centres, rng) - centres, 5)
    for method in ("constant-time", "cdt", "knuth-yao", "bernoulli", "ziggurat"):
        sampler = pn.TableGaussian(stddev=20, method=method)
        assert sampler.method == method
        assert_width(sampler.sample(4000, rng), 20)
    one = pn.FieldElement(np.eye(1024)[0])
    gaussian = pn.MultivariateGaussian([[100 * one, one - one], [0 * one, one * 9]])
    x = gaussian.sample(rng, centre=np.full(2048, 50.0)).to_numpy() - 50
    assert_width(x[0], 10)
    assert_width(x[1], 3)


def test_short_forms_of_arguments():
    assert pn.Rng.from_seed(42).bytes(8) == pn.Rng.from_seed("42").bytes(8)
    assert pn.Ring(1, 3329) == pn.Ring(1, [3329]) == pn.TrapdoorParams(1, 3329).ring


def test_calls_without_a_generator_differ(toy):
    assert pn.sample_uniform(toy.ring) != pn.sample_uniform(toy.ring)


def test_the_tools_of_a_scheme(toy, rng):
    a, trapdoor = pn.generate_trapdoor(toy, rng)
    ring, gadget = toy.ring, toy.gadget
    u, b = pn.sample_uniform(ring, rng), pn.sample_uniform(ring, 1, gadget.digits, rng)
    assert a @ trapdoor.reveal_whole() == gadget.matrix() == toy.gadget_matrix()
    assert gadget @ gadget.decompose(u) == gadget @ gadget.sample_preimage(u, rng) == u
    assert gadget.decode(u @ gadget + pn.sample_ternary(ring, 1, gadget.digits, rng)) == u
    assert pn.beside([a, b]) @ pn.sample_left(trapdoor, b, u, rng) == u
    assert pn.beside([a, b]) @ pn.delegate(trapdoor, b, rng).sample_preimage(u, rng) == u
    assert a @ pn.short_basis(trapdoor) == pn.Matrix.zeros(ring, 1, a.cols)
    assert a @ pn.import_trapdoor(toy, a, trapdoor.reveal()).sample_preimage(u, rng) == u
    e = pn.sample_ternary(ring, 1, a.cols, rng)
    assert pn.invert_lwe(trapdoor, u @ a + e, 1) == (u, e)
    assert pn.invert_lwe(trapdoor, u @ a + 2 * e, 1) is None
    tag = pn.Poly.constant(ring, 5)
    assert trapdoor.with_tag(tag).public_matrix @ trapdoor.sample_preimage(u, rng, tag=tag) == u
    r = pn.sample_ternary(ring, a.cols, gadget.digits, rng)
    right = pn.right_trapdoor(toy, a, r, tag, cap=50)
    assert pn.beside([a, a @ r + tag @ gadget]) @ right.sample_preimage(u, rng) == u
    blocks = pn.BlockTrapdoor([trapdoor, pn.generate_trapdoor(toy, rng)[1]], pn.above([b, 2 * b]))
    assert blocks.public_matrix @ blocks.sample_preimage(pn.above([u, u]), rng) == pn.above([u, u])


def test_an_approximate_trapdoor_takes_only_uniform_targets(rng):
    params = pn.TrapdoorParams(16, modulus_bits=20, dropped_digits=4)
    a, trapdoor = pn.generate_trapdoor(params, rng)
    target = pn.UniformTarget.hashed(params, pn.Xof("test"))
    assert a @ trapdoor.sample_preimage(target, rng) == target.matrix
    with pytest.raises(pn.ParameterError):
        trapdoor.sample_preimage(target.matrix, rng)


def test_a_perturbation_serves_once(toy, rng):
    key = pn.SigningKey.generate(toy, rng)
    pool = pn.PerturbationPool(key)
    pool.fill(3)
    perturbation = pool.take()
    assert len(pool) == 2
    assert key.verifying_key.verify(b"a", key.sign(b"a", perturbation=perturbation))
    with pytest.raises(pn.StateError):
        key.sign(b"b", perturbation=perturbation)


def test_the_estimator_and_the_searches():
    kyber = {"dimension": 768, "modulus": 3329, "stddev": 1, "samples": 768}
    assert pn.estimate_lwe(pn.LweProblem(**kyber)).bits == pytest.approx(182, abs=3)
    assert pn.estimate_lwe(pn.LweProblem(**kyber, secret="binary")).bits < 175
    easy = pn.SisProblem(dimension=512, modulus=1000, cols=2000, bound=600, norm="infinity")
    assert pn.estimate_sis(easy) == 0 and pn.sis_caveat(easy)
    chosen = pn.choose_params(100, elliptic=True)
    assert chosen.is_elliptic and pn.estimate_security(chosen).bits >= 100
    assert pn.estimate_sizes(pn.TrapdoorParams.named("ntru-128")).signature_bytes < 760
    found = pn.search_params(security_bits=80, noise=lambda params: 2**30)
    assert 2**36 <= found.ring.modulus < 2**38
    with pytest.raises(ZeroDivisionError):
        pn.search_params(noise=lambda params: 1 / 0)
    with pytest.raises(TypeError, match="result"):
        pn.search_params(noise=lambda params: None)


@pytest.mark.parametrize("name", pn.TrapdoorParams.names() + pn.FiatShamirParams.names())
def test_every_signature_scheme(name, rng):
    gpv = name in pn.TrapdoorParams.names()
    params = (pn.TrapdoorParams if gpv else pn.FiatShamirParams).named(name)
    key = (pn.SigningKey if gpv else pn.FiatShamirSigningKey).generate(params, rng)
    public, signature = key.verifying_key, key.sign("héllo", rng)
    message = public.begin_message()
    message.update(b"h")
    message.update(bytearray("éllo".encode()))
    assert public.verify(message, signature) and public.verify(message, key.sign(message))
    assert pn.verify_batch(public, [b"hello", "héllo"], [signature] * 2) == [False, True]
    if not name.startswith("falcon"):
        assert not public.verify("héllo", signature, context="another")
    if not gpv:
        assert pn.FiatShamirSignature(params, signature.polynomials()) == signature


def test_falcons_formats(rng):
    params = pn.TrapdoorParams.named("falcon-512")
    key = pn.SigningKey.generate(params, rng)
    raw = [value.to_falcon_bytes() for value in (key, key.verifying_key, key.sign(b"m", rng))]
    assert [len(data) for data in raw] == [1281, 897, 666]
    public = pn.VerifyingKey.from_falcon_bytes(params, raw[1])
    assert public.verify(b"m", pn.Signature.from_falcon_bytes(params, raw[2]))
    with pytest.raises(pn.FormatError):
        pn.SigningKey.from_falcon_bytes(params, raw[0][:-1])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pn.Ring(3, [17]), "power of two"),
        (lambda: pn.Ring(-4, [17]), "-4 is negative"),
        (lambda: pn.Ring(2**64 + 4, [17]), "too large"),
        (lambda: pn.TrapdoorParams(8, [97], family="ntrue"), "'ntrue'.*'gadget', 'ntru'"),
        (lambda: pn.TrapdoorParams(8, [97], trapdoor_stddev=math.nan), "nan"),
        (lambda: pn.Rng.from_seed(b"short"), "give 32"),
        (lambda: pn.Xof("purpose", 2**63), "64 signed bits"),
        (lambda: pn.Xof("purpose", np.arange(3)), "single bytes"),
        (lambda: pn.Xof("purpose", "\ud800"), "surrogate"),
    ],
)
def test_a_bad_value_is_named(call, cause):
    with pytest.raises(pn.ParameterError, match=cause):
        call()
