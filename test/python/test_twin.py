"""Python beside C++ and the command: one seed gives the same bytes, and each reads the other's."""

import os
import re
import subprocess
from pathlib import Path

import pytest

import postern as pn
from helpers import ROOT, run_python, tutorial_scheme

SAMPLES = ROOT / "test/data/format-1"


def samples(rng):
    ring = pn.Ring(16, [2**100 + 277])
    uniform = pn.sample_uniform(ring, 2, 3, rng)
    yield "uniform", uniform
    yield "gaussian", pn.sample_gaussian(ring, 2, 3, rng, stddev=1e25, precision="high")
    yield "binomial", pn.sample_binomial(ring, 1, 2, rng, pairs=3)
    yield "weight", pn.sample_signed_fixed_weight(ring, 1, 2, rng, weight=5)
    yield "hashed", pn.hash_to_ring(ring, pn.Xof("twin", "text", -1, 2**63 - 1, uniform))


def preimages(rng):
    params = pn.TrapdoorParams(64, modulus_bits=40, base=16, rank=2)
    _, trapdoor = pn.generate_trapdoor(params, rng)
    target = pn.sample_uniform(params.ring, 2, 1, rng)
    yield "trapdoor", trapdoor
    yield "preimage", trapdoor.sample_preimage(target, rng)
    sampler = trapdoor.sampler(method="sample-pz", elliptic=True, gadget_method="genise-micciancio")
    yield "elliptic", sampler.sample_preimage(target, rng)
    yield "child", pn.delegate(trapdoor, pn.sample_uniform(params.ring, 2, 20, rng), rng)


def signatures(rng):
    for kind, params in [
        (pn.SigningKey, pn.TrapdoorParams.named("gpv-128")),
        (pn.SigningKey, pn.TrapdoorParams.named("ntru-128")),
        (pn.FiatShamirSigningKey, pn.FiatShamirParams.named("bliss-b-1")),
    ]:
        key = kind.generate(params, rng)
        yield f"{params.name}.key", key
        yield f"{params.name}.sig", key.sign("message", rng, context="context")
        yield f"{params.name}.batch", pn.sign_batch(key, ["a", b"b"], rng)[1]


def adaptive_ibe(rng):
    program = {}
    exec(tutorial_scheme().partition("\nmaster =")[0], program)
    params = pn.EncryptionParams(program["Adaptive"], options={"bits": 16})
    master = pn.MasterKey.generate(params, rng)
    yield "adaptive.master", master
    yield "adaptive.key", master.extract("carol", rng)
    yield "adaptive.kem", master.encryption_key.encapsulate("carol", rng)[1]


def test_one_seed_gives_the_files_of_cpp():
    subprocess.run([os.environ["POSTERN_TWIN"], "."], check=True)
    unmatched = {path.name for path in Path().iterdir()}
    rng = pn.Rng.from_seed("twin")
    for make in (samples, preimages, signatures, adaptive_ibe):
        for name, value in make(rng):
            assert pn.to_bytes(value) == Path(name).read_bytes(), name
            assert type(pn.load(name)) is type(value)
            unmatched.remove(name)
    assert unmatched == {"adaptive.letter"}
    assert pn.decrypt(pn.load("adaptive.key"), Path("adaptive.letter").read_bytes()) == b"from C++"


def test_the_stored_samples_open_whole():
    kinds = set()
    for path in SAMPLES.glob("*/*"):
        if (
            path.suffix
            or not Path(f"{path}.txt").exists()
            or path.parent.name.startswith(("user-", "custom"))
        ):
            continue
        value = pn.load(path)
        kinds.add(type(value))
        assert pn.to_bytes(value) == path.read_bytes(), path
        assert pn.to_bytes(pn.load(f"{path}.json"), form="text") == Path(f"{path}.txt").read_bytes()
    assert len(kinds) == 19


def test_the_command_and_python_take_each_others_files():
    Path("report").write_bytes(b"figures")
    key = pn.SigningKey.generate(pn.TrapdoorParams.named("ntru-128"))
    pn.save_pair("a.key", key, Path("a.pub"), key.verifying_key, form="text")
    assert Path("a.key").stat().st_mode & 0o777 == 0o600
    run_python("-m", "postern", "sign", "--key", "a.key", "report", "--out", "by-command")
    assert key.verifying_key.verify(b"figures", pn.load("by-command"))
    pn.save("wrong", key.sign(b"other figures"), form="json")
    run_python(
        "-m", "postern", "verify", "--key", "a.pub", "report", "--signature", "wrong", status=1
    )
    assert pn.__version__ in run_python("-m", "postern", "--version").stdout


@pytest.mark.parametrize("form", ["binary", "text", "json"])
def test_a_key_in_place_of_a_path_is_not_quoted(toy, form):
    data = pn.to_bytes(pn.SigningKey.generate(toy), form=form).decode("latin-1")
    sweep = pn.Sweep("toy", {"n": [1]}, ["x"], lambda row: row.set("x", 1))
    # No quotation, or one of 16 characters at most, of which some may be escaped.
    brief = re.compile(r"[^']*('(\\x..|\\n|[^'\\]){1,16}\.\.\.'[^']*)?")
    for call in (
        pn.load,
        lambda path: pn.save(path, toy),
        pn.plot_sweep,
        lambda path: pn.run_sweep(sweep, out=path),
    ):
        with pytest.raises(pn.Error) as raised:
            call(data)
        assert len(str(raised.value)) < 150 and brief.fullmatch(str(raised.value))
    if form == "binary":
        for call in (pn.load, lambda path: pn.save(path, toy)):
            with pytest.raises(pn.ParameterError, match="^no file can have that name[^']*$"):
                call(data.encode("latin-1"))
    else:
        for words in (["--out", "a.png", data], ["--out", data, "rows.csv"]):
            errors = run_python("-m", "postern", "plot", *words, status=2).stderr
            assert len(errors) < 150 and brief.fullmatch(errors)


def test_a_bad_file_is_refused_and_a_good_one_is_kept(toy):
    pn.save("params", toy)
    data = Path("params").read_bytes()
    with pytest.raises(pn.SystemError, match="exists"):
        pn.save("params", pn.TrapdoorParams.named("gpv-128"))
    assert pn.load("params", pn.TrapdoorParams) == toy
    with pytest.raises(pn.FormatError, match="signing-key"):
        pn.load("params", pn.SigningKey)
    with pytest.raises(pn.FormatError):
        pn.from_bytes(data[:-1])
    with pytest.raises(OSError, match="absent"):
        pn.load("absent")
    with pytest.raises(pn.ParameterError, match="no file can have"):
        pn.save("params\0.bak", toy, replace=True)
