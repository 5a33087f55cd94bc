"""The built-in encryption schemes, and schemes that are written in Python."""

import io
import math
import pickle
from dataclasses import replace
from pathlib import Path

import cloudpickle
import pytest

import postern as pn
from helpers import TagIbe, toy_params
from test_trapdoors import KINDS

ATTRIBUTES = ["staff", "legal", "intern"]


def scheme_with(name, base=TagIbe, **methods):
    return type(name, (base,), {"facts": replace(base.facts, name=name), **methods})


def assert_opens(key, label, other):
    letter = pn.encrypt(key.encryption_key, label, b"hello")
    assert pn.decrypt(pn.from_bytes(pn.to_bytes(key)), letter) == b"hello"
    with pytest.raises(pn.DecryptionError):
        pn.decrypt(key, pn.encrypt(key.encryption_key, other, b"hello"))


@pytest.mark.parametrize(
    ("scheme", "spec", "key", "label", "other"),
    [
        ("hibe", {"depth": 2}, "acme", "acme/carol", pn.Label.identity("acme/carol")),
        ("cp-abe", {"attributes": ATTRIBUTES}, "staff, legal", "staff and not intern", "intern"),
        ("kp-abe", {"attributes": ATTRIBUTES, "depth": 1}, "staff or legal", "legal", "intern"),
    ],
)
def test_schemes_with_an_authority(scheme, spec, key, label, other, rng):
    params = toy_params(scheme, **spec)
    assert params.scheme == params.facts.name == scheme
    assert_opens(pn.MasterKey.generate(params, rng).extract(key, rng), label, other)


@pytest.mark.parametrize("name", ["ibe-128", "ntru-ibe-128"])
def test_schemes_with_a_store(name, rng):
    params = pn.EncryptionParams.named(name)
    assert params.scheme == params.facts.name
    with pytest.raises(pn.ParameterError):
        pn.MasterKey.generate(params)
    authority = pn.IdentityAuthority.create(params, rng, master_key="m", public_key="p", store="s")
    key = authority.extract("carol")
    again = pn.IdentityAuthority(pn.load("m"), "s").extract("carol")
    assert pn.to_bytes(again) == pn.to_bytes(key)
    assert_opens(key, "carol", "dave")


def test_files_and_streams(rng):
    key = pn.DecryptionKey.generate(pn.EncryptionParams("lpr"), rng)
    data = rng.bytes(200_000)
    Path("plain").write_bytes(data)
    pn.encrypt_file(key.encryption_key, None, "plain", "sealed", aead="aes-256-gcm")

    opened, sealed = io.BytesIO(), io.BytesIO()

    class Slow(io.RawIOBase):
        def write(self, piece):
            return opened.write(piece[:1000])

    class Silent:
        def write(self, piece):
            opened.write(piece)

    class Wrapped:  # As tempfile wraps a raw file.
        write = Slow().write

    for sink in (Slow(), Silent()):
        with Path("sealed").open("rb") as source:
            pn.decrypt_stream(key, source, sink)
    assert opened.getvalue() == 2 * data
    with pytest.raises(pn.SystemError, match="took 1000 of"):
        pn.encrypt_stream(key.encryption_key, None, io.BytesIO(data), Wrapped())
    pn.encrypt_stream(key.encryption_key, None, io.BytesIO(data), sealed)
    Path("cut").write_bytes(sealed.getvalue()[:-1])
    with pytest.raises(pn.DecryptionError):
        pn.decrypt_file(key, "cut", "never")
    assert not Path("never").exists()
    with pytest.raises(TypeError, match="source"):
        pn.encrypt_stream(key.encryption_key, None, io.StringIO("text"), sealed)


def test_a_scheme_in_python_withstands_a_changed_ciphertext(rng):
    master = pn.MasterKey.generate(toy_params(TagIbe), rng)
    key = master.extract("carol", rng)
    assert_opens(key, "carol", "dave")
    shared, sent = master.encryption_key.encapsulate("carol", rng)
    (part,) = sent.parts
    nudged = [replace(part, carrier=part.carrier + 1)]
    changed = pn.Ciphertext(sent.params, sent.key_fingerprint, sent.label, nudged)
    assert pn.decode_message(key.cpa_phase(changed)) == pn.decode_message(key.cpa_phase(sent))
    assert key.decapsulate(sent) == shared != key.decapsulate(changed)


def test_the_base_classs_methods_are_the_librarys_defaults(rng):
    """A class that passes every call on to its base must make the same bytes as one without."""

    def passing_on(name):
        return lambda self, *arguments: getattr(TagIbe, name)(self, *arguments)

    def files(scheme):
        pn.define_scheme(scheme)
        seeded, params = pn.Rng.from_seed("defaults"), toy_params(scheme)
        master = pn.MasterKey.generate(params, seeded)
        key = master.extract("carol", seeded)
        shared, sent = master.encryption_key.encapsulate("carol", seeded)
        assert (
            pn.from_bytes(pn.to_bytes(key)).decapsulate(pn.from_bytes(pn.to_bytes(sent))) == shared
        )
        figures = params.log2_failure, params.security_bits, key.noise_stddev
        return figures, [pn.to_bytes(value) for value in (master, key, sent)]

    names = [name for name in dir(pn.CpaScheme) if name[0] != "_"]
    assert len(names) == 21
    implicit = files(scheme_with("defaults"))
    assert implicit == files(scheme_with("defaults", **{name: passing_on(name) for name in names}))


class Lpr(pn.CpaScheme):
    facts = pn.SchemeFacts(
        "lpr",
        keys="receiver",
        key_label="none",
        ciphertext_label="none",
        ring=pn.Ring(512, [12289]),
    )

    def y_cols(self, setting):
        return 1

    def setup(self, key, coins):
        x, e = (pn.binomial_noise(key.ring, coins, index) for index in range(2))
        return pn.SetupResult(key.uniform(1, "a") @ x + e, x)

    def fits(self, key, secret):
        return (key.y - key.uniform(1, "a") @ secret.x).centred().infinity_norm() <= 8

    def widest_row(self, setting):
        return 1

    def encrypt(self, key, label, out):
        r, e0, e1 = (pn.binomial_noise(key.ring, out.coins(), index) for index in range(3))
        carrier = pn.add_message(r @ key.y + e1, out.message)
        out.add(pn.CpaCiphertext(r @ key.uniform(1, "a") + e0, carrier))

    def noise(self, setting):
        return math.sqrt(2 * 512 * 16 + 4)

    def lwe(self, setting):
        return pn.LweProblem(dimension=512, modulus=12289, stddev=2, samples=1024)


def test_a_scheme_with_a_setup_of_its_own(rng):
    key = pn.DecryptionKey.generate(toy_params(Lpr), rng)
    assert pn.decrypt(key, pn.encrypt(key.encryption_key, None, b"hello")) == b"hello"
    assert key.params.name == "user-lpr" and key.params.scheme is Lpr


class KeyPolicy(pn.CpaScheme):
    facts = pn.SchemeFacts(
        "key-policy", keys="authority", key_label="policy", ciphertext_label="attributes"
    )

    def blocks(self, s):
        return len(s.attributes)

    def gates(self, s):
        inputs = pn.WireWidths(s.block_noise.stddev, s.proof_cap(self.blocks(s)))
        return pn.WidthGates(s.gadget, s.rank, inputs)

    def after(self, s, wire):
        return s.dual_noise(s.key_stddev(wire.proof_cap), 1, wire.noise)

    def noise(self, s):
        gates = self.gates(s)
        return self.after(s, gates.nand(gates.input(0), gates.input(0)))

    def extract(self, key, issuer, label, rng):
        s = key.setting
        policy, gates = pn.Policy(label, s.attributes), self.gates(s)
        circuit = pn.Circuit(policy, gates, lambda wire: s.tolerates(self.after(s, wire)))
        sampler = issuer.trapdoor.sampler(stddev=s.key_stddev(circuit.evaluate(gates).proof_cap))
        x = pn.sample_left(sampler, circuit.public_block(s.gadget, key.block), key.target, rng)
        return pn.KeyMaterial(label, x, circuit=circuit)

    def fits(self, key, secret):
        block = secret.circuit.public_block(key.setting.gadget, key.block)
        return pn.beside([key.matrix, block]) @ secret.x == key.target

    def encrypt(self, key, label, out):
        held, g = pn.held_attributes(label, key.setting.attributes), key.setting.gadget.matrix()
        out.dual_regev([key.block(i) + bit * g for i, bit in enumerate(held)])

    def phase(self, key, secret, sent):
        held = pn.held_attributes(sent.label, key.setting.attributes)
        if not secret.circuit.admits(held):
            return None
        block = secret.circuit.ciphertext_block(key.setting.gadget, key.block, sent.block, held)
        return sent.with_blocks(block).phase(secret.x)


def test_a_scheme_with_circuits(rng):
    master = pn.MasterKey.generate(toy_params(KeyPolicy, attributes=ATTRIBUTES), rng)
    assert_opens(master.extract("staff and not intern", rng), "staff, legal", "staff, intern")


def test_policies_and_labels():
    policy = pn.Policy("2 of (staff, legal, not intern)", ATTRIBUTES)
    assert (policy.formula.kind, policy.formula.needed) == ("threshold", 2)
    assert policy.formula.operands[2].operands[0].text == "intern"
    assert pn.Clause([1], [2]) in policy.clauses()
    spelled = pn.spell_clauses(policy.clauses(), ATTRIBUTES)
    assert pn.Policy(spelled, ATTRIBUTES).clauses_as_written() == policy.clauses()
    label = pn.Label.of("a", -(2**70), [[1, 2], []])
    assert label.parts == ["a", str(-(2**70)), "2", "2", "1", "2", "0"]
    assert label.unpack(str, int, list[list[int]]) == ("a", -(2**70), [[1, 2], []])
    for parts in (["01"], ["-0"], ["1", "2"], ["\u0661"]):
        with pytest.raises(pn.ParameterError):
            pn.Label("fields", parts).unpack(int)


@pytest.mark.parametrize("kind", KINDS)
def test_facts_keep_a_trapdoors_parameters(kind):
    trapdoor = pn.TrapdoorParams(**KINDS[kind])
    facts = pn.SchemeFacts(f"set-{kind}", keys="store", sets=[pn.NamedSet(kind, trapdoor=trapdoor)])
    scheme = type("Sets", (pn.CpaScheme,), {"facts": facts, "noise": lambda self, setting: 1})
    assert toy_params(scheme).facts.sets[0].trapdoor == trapdoor


def test_an_answer_store_repeats_itself(toy):
    matrix, trapdoor = pn.generate_trapdoor(toy)
    store = pn.AnswerStore.create("answers", matrix.fingerprint)
    target = pn.sample_uniform(toy.ring)
    first, second = (
        store.answer(pn.Xof("q"), lambda: trapdoor.sample_preimage(target)) for _ in "12"
    )
    assert first == second and matrix @ first == target


def test_an_error_in_a_method_comes_out_unchanged():
    class OwnError(pn.ParameterError):
        pass

    for error in (OwnError("no such label"), KeyError("mine"), KeyboardInterrupt()):

        def blocks_for(self, key, label, error=error):
            raise error

        scheme = pn.define_scheme(scheme_with("failing", blocks_for=blocks_for))
        with pytest.raises(type(error)) as raised:
            pn.MasterKey.generate(toy_params(scheme)).extract("carol")
        assert raised.value is error and raised.traceback[-1].name == "blocks_for"


def test_what_was_lent_expires():
    kept = {}

    def extract(self, key, issuer, label, rng):
        kept.update(key=key, rng=rng, issuer=issuer)
        return TagIbe.extract(self, key, issuer, label, rng)

    pn.MasterKey.generate(toy_params(scheme_with("keeping", extract=extract))).extract("carol")
    for use in (lambda: kept["key"].target, lambda: kept["rng"].bytes(1)):
        with pytest.raises(pn.StateError, match="lent"):
            use()
    assert kept["issuer"].trapdoor.params.rank == 1


@pytest.mark.parametrize(
    ("scheme", "error", "cause"),
    [
        (type("Bare", (pn.CpaScheme,), {}), pn.ParameterError, "facts"),
        (scheme_with("quiet", noise=pn.CpaScheme.noise), pn.ParameterError, "no `noise`"),
        (scheme_with("typo", target_fo=lambda *_: None), pn.ParameterError, "`target_for`"),
        (scheme_with("papers", decrypt=lambda *_: None), pn.ParameterError, "`phase`"),
        (scheme_with("constant", blocks=1), pn.ParameterError, "`blocks`.*no method"),
        (scheme_with("Upper Case"), pn.ParameterError, "lower-case"),
        (scheme_with("negative", blocks=lambda *_: -1), pn.ParameterError, "negative"),
        (scheme_with("forgetful", blocks_for=lambda *_: None), TypeError, "blocks_for"),
        (
            scheme_with("unlisted", blocks_for=lambda _, key, label: key.block(0)),
            TypeError,
            r"must be Sequence\[Matrix\], not Matrix",
        ),
        (int, TypeError, "CpaScheme"),
    ],
)
def test_a_bad_scheme_is_refused(scheme, error, cause):
    with pytest.raises(error, match=cause):
        pn.MasterKey.generate(toy_params(scheme)).extract("carol")


def test_only_the_methods_of_a_scheme_may_be_defined_again():
    first = pn.define_scheme(scheme_with("again", noise=lambda *_: 2**20))
    assert toy_params(first).noise_stddev == 2**20
    old = cloudpickle.dumps(toy_params(first))
    second = scheme_with("again", noise=lambda *_: 2**10)
    assert toy_params(second).noise_stddev == 2**10
    assert pickle.loads(old).scheme is second
    with pytest.raises(pn.StateError, match="replaced"):
        toy_params(first)
    with pytest.raises(pn.ParameterError, match="restart"):
        pn.define_scheme(scheme_with("again", facts=replace(first.facts, tags=False)))


def test_variants_from_a_function_need_names_of_their_own():
    def variant(width):
        class Variant(TagIbe):
            facts = replace(TagIbe.facts, name="variant")

            def noise(self, setting):
                return width

        return Variant

    params = toy_params(variant(2**20))
    with pytest.raises(pn.ParameterError, match="new name"):
        toy_params(variant(2**30))
    assert params.noise_stddev == 2**20


class Hierarchy(pn.CpaScheme):
    facts = pn.SchemeFacts(
        "hierarchy",
        keys="authority",
        key_label="identity",
        ciphertext_label="identity",
        options=[pn.SchemeOption("depth", 2, 2, 2)],
        tags=True,
        delegates=True,
    )

    def blocks(self, s):
        return 2

    def blocks_for(self, key, path):
        return [key.tagged_block(i, level) for i, level in enumerate(path.parts)]

    def extract(self, key, issuer, path, rng):
        new = self.blocks_for(key, path)[len(issuer.label.parts) :]
        x = pn.sample_left(issuer.trapdoor, pn.beside(new), key.target, rng)
        own = issuer.delegate(new, rng) if len(path.parts) == 1 else None
        return pn.KeyMaterial(path, x, trapdoor=own)

    def noise(self, s):
        shape = s.ring.degree, s.columns(1), s.trapdoor.trapdoor_cols
        return s.dual_noise(
            s.key_stddev(pn.singular_value_cap(*shape, stddev=s.trapdoor.stddev)), 2
        )


def test_a_sweep_measures_the_noise_of_a_delegated_key():
    def sweep(scheme):
        options = {"min_time": 0, "repeats": 1, "seed": "levels"}
        return pn.run_sweep(pn.encryption_sweep(scheme, security_bits=0), **options)

    assert sweep(Hierarchy)[0]["status"] == "ok"
    hopeful = scheme_with("hopeful", Hierarchy, noise=lambda *given: Hierarchy.noise(*given) / 4)
    with pytest.raises(pn.Error, match="under a delegated key"):
        sweep(hopeful)
    reckless = scheme_with(
        "reckless", Hierarchy, noise=lambda *given: Hierarchy.noise(*given) / 2**16
    )
    with pytest.warns(UserWarning, match="faulty key"):
        assert sweep(reckless)[0]["status"] == "impossible"
