"""Every call, on arguments that make no sense. It may raise, but the interpreter must live."""

import contextlib
import inspect
import io
import itertools
import math
import random
import re
import resource

import numpy as np
import pytest

import postern as pn
from helpers import TagIbe, toy_params

NUMBERS = [-1, 0, 1, 2, 4, 17, 2**40, 2**63 - 1, 2**64, -(2**63), 2**2000]
REALS = [0.0, -1.0, 3.2, 1e300, math.inf, math.nan]
TRIES = 60


@pytest.fixture(autouse=True)
def bounded_memory():
    """A system that overcommits would grant a terabyte, and then kill the process."""
    usual = resource.getrlimit(resource.RLIMIT_AS)
    if usual[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (2**37, usual[1]))
    yield
    resource.setrlimit(resource.RLIMIT_AS, usual)


def objects():
    rng = pn.Rng.from_seed("objects")
    found = [None, True, str, rng, pn.Xof("x"), pn.Label(), pn.Label.of("carol"), pn.Circuit()]
    for spec in ({"degree": 4, "moduli": [2**30]}, {"degree": 2, "moduli": [17], "family": "ntru"}):
        params = pn.TrapdoorParams(**spec)
        a, trapdoor = pn.generate_trapdoor(params, rng)
        key = pn.SigningKey.generate(params, rng)
        found += [params, params.ring, pn.Gadget(params.ring, 4), trapdoor, trapdoor.sampler()]
        found += [a, a.T, a[0, 1], a.centred(), a.centred().T, a.to_ntt(), pn.PreparedMatrix(a)]
        found += [key, key.verifying_key, key.sign(b"", rng), key.begin_message()]
        found += [key.sample_perturbation(), pn.PerturbationPool(key), pn.FieldElement([9.0, 1.0])]
        found += [pn.UniformTarget.sample(params, rng), pn.CpaCiphertext(a, a[0, 0])]
    glp = pn.FiatShamirSigningKey.generate(pn.FiatShamirParams.named("glp-1"), rng)
    found += [glp, glp.params, glp.verifying_key, glp.sign(b"", rng)]
    master = pn.MasterKey.generate(toy_params(TagIbe), rng)
    found += [master, master.params, master.encryption_key, master.extract("carol", rng)]
    found += [master.encryption_key.encapsulate("carol", rng)[1], pn.SeededNoise.narrow()]
    policy, wire = pn.Policy("a or not b", ["a", "b"]), pn.WireWidths(1, 1)
    gates = pn.WidthGates(pn.Gadget(params.ring, 2), 1, wire)
    found += [
        policy,
        wire,
        gates,
        pn.Circuit(policy, gates, lambda wire: True),
        pn.Clause([300], []),
    ]
    found += [pn.IntegerGaussian(stddev=3), pn.TableGaussian(stddev=3), pn.ThreadLimit(1)]
    found += [pn.MultivariateGaussian([[pn.FieldElement([99.0])]])]
    found += [pn.FixedWeightTags(pn.Ring(4, [13]), 2), pn.TagEncoding(master.params.ring)]
    _, trapdoor = pn.generate_trapdoor(pn.TrapdoorParams(4, [2**30]), rng)
    blocks = pn.BlockTrapdoor([trapdoor], trapdoor.params.gadget_matrix())
    found += [blocks, blocks.public_matrix]
    for size, real in zip(NUMBERS, itertools.cycle(REALS)):
        found += [pn.LweProblem(dimension=size, modulus=2**30, stddev=real, samples=size)]
        found += [pn.SisProblem(dimension=size, modulus=size, cols=2 * size, bound=real)]
    return found


OBJECTS = objects()


def candidates(annotation, chooser):
    """Values of the right type, mostly, since the wrong one gets no further than nanobind."""
    words = set(re.findall(r"\w+", annotation))
    values = [value for value in OBJECTS if words & {cls.__name__ for cls in type(value).__mro__}]
    values += NUMBERS * ("int" in words) + REALS * ("float" in words) + [None] * ("None" in words)
    values += ["", "carol", "a\0\x1b"] * ("str" in words) + [b"", bytes(32)] * ("bytes" in words)
    values += re.findall('"(.*?)"', annotation) + [slice(None, None, -(2**70))] * ("slice" in words)
    values += [np.ones((1, 2, 4), int), [], [math.nan, 1e300], [1] * 4] * ("ArrayLike" in words)
    values += [io.BytesIO(), io.BytesIO(bytes(99))] * ("IO" in words)
    values = values or OBJECTS + NUMBERS
    if "Callable" in words:
        return [lambda *_: chooser.choice(values)]
    for _ in range(annotation.count("Sequence")):
        values = [chooser.choices(values, k=length) for length in (0, 1, 1, 2, 2, 3)]
    return values


def misuse(call, signatures, chooser):
    """Fails if no try gets as far as the library."""
    for signature, *_ in signatures:
        reached = False
        listed = re.sub(r"\[[^][]*\]", lambda inner: inner[0].replace(",", ";"), signature)
        listed = re.sub(r"Callable\[\[.*?\], ", "Callable[", listed)
        parameters = re.findall(r"(\*?\w+): ([^,=]+?)( = .*?)?(?:, |\) ->)", listed)
        for tried in range(50 * TRIES):
            if reached and (tried >= TRIES or not parameters):
                break
            positional, keywords = [], {}
            for name, annotation, default in parameters:
                value = chooser.choice(candidates(annotation, chooser))
                if not default and "*, " not in listed.partition(f"{name}:")[0]:
                    positional.append(value)
                elif not default or chooser.random() < 0.3:
                    keywords[name] = value
            try:
                reached |= call(*positional, **keywords) is not NotImplemented
            except pn.Error:
                reached = True
            except (TypeError, AttributeError):
                pass
        assert reached, signature


def signatures_of(member):
    return getattr(inspect.unwrap(member), "__nb_signature__", [])


def misuse_methods(value, chooser):
    for name in dir(value):
        with contextlib.suppress(pn.Error):
            member = getattr(value, name)
            if callable(member) and name not in ("__init__", "__class__"):
                misuse(member, signatures_of(getattr(type(value), name, None)), chooser)


@pytest.mark.parametrize("name", [name for name in dir(pn) if name[0] != "_"])
def test_functions_and_constructors(name):
    member = getattr(pn, name)
    misuse(
        member,
        signatures_of(member.__init__ if isinstance(member, type) else member),
        random.Random(name),
    )


@pytest.mark.parametrize("place", range(3, len(OBJECTS)), ids=lambda i: type(OBJECTS[i]).__name__)
def test_methods(place):
    misuse_methods(OBJECTS[place], random.Random(place))


def test_what_a_scheme_is_given_and_what_it_returns():
    chooser = random.Random("scheme")
    methods = [name for name in dir(pn.CpaScheme) if name[0] != "_"]
    results = OBJECTS + NUMBERS + REALS + [[value] for value in OBJECTS + NUMBERS]
    shorts = [value for value in OBJECTS if isinstance(value, pn.ShortMatrix)]
    results += [pn.KeyMaterial(pn.Label.of("carol"), x) for x in shorts]
    wrong, tried = {}, set()

    def method(name):
        def call(self, *arguments):
            for value in arguments:
                if type(value) not in tried:
                    tried.add(type(value))
                    misuse_methods(value, chooser)
            return wrong[name] if name in wrong else getattr(TagIbe, name)(self, *arguments)

        return call

    facts = pn.SchemeFacts("unruly", keys="authority", tags=True)
    scheme = type("Unruly", (TagIbe,), {"facts": facts, **{name: method(name) for name in methods}})
    master = pn.MasterKey.generate(toy_params(scheme))
    data, key = pn.to_bytes(master), master.extract("carol")
    for name in methods:
        for wrong[name] in results:
            with contextlib.suppress(pn.Error, TypeError):
                key.decapsulate(pn.from_bytes(data).encryption_key.encapsulate("carol")[1])
                master.extract("carol")
        wrong.clear()
    assert {pn.PublicParts, pn.Encryptor, pn.Issuer, pn.EncryptionSetting} <= tried


@pytest.mark.filterwarnings("ignore:nanobind")
def test_an_object_that_was_never_made_is_refused():
    a = pn.Matrix.identity(pn.Ring(2, [17]), 2)
    for cls in (pn.Poly, pn.PreparedMatrix, pn.PublicMatrix):
        hollow = cls.__new__(cls)
        with pytest.raises(TypeError):
            pn.Matrix.__init__(hollow, a.ring, a.to_numpy())
        with pytest.raises(TypeError):
            pn.to_bytes(hollow)
    with pytest.raises(TypeError):
        pn.PublicMatrix(a)


def test_no_repr_shows_a_secret(toy):
    """Two secrets of one set print alike."""

    def secrets():
        _, trapdoor = pn.generate_trapdoor(toy)
        key, master = pn.SigningKey.generate(toy), pn.MasterKey.generate(toy_params(TagIbe))
        x, rng = trapdoor.reveal(), pn.Rng.from_os()
        residues = pn.Matrix(toy.ring, x)
        return [
            *(trapdoor, trapdoor.sampler(), key, key.sample_perturbation(), rng, pn.Xof("x", x)),
            *(x, residues, residues[0, 0], residues.to_ntt(), pn.KeyMaterial(pn.Label(), x)),
            *(master, master.extract("carol"), pn.FieldElement(pn.sample_normal(4))),
            pn.FiatShamirSigningKey.generate(pn.FiatShamirParams.named("glp-1")),
        ]

    assert [f"{value} {value!r}" for value in secrets()] == [f"{v} {v!r}" for v in secrets()]
    assert not [value for value in OBJECTS if " at 0x" in repr(value)]
    assert "\x1b" not in repr(pn.Label.identity("\x1b[2J"))
