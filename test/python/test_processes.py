"""Pickles, threads, Ctrl-C and exits. No test here depends on how long anything takes."""

import copy
import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest
from joblib.externals import loky

import postern as pn
from helpers import TagIbe, run_program, toy_params


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


def test_values_pickle_and_copy(toy, rng):
    a, _ = pn.generate_trapdoor(toy, rng)
    key = pn.FiatShamirSigningKey.generate(pn.FiatShamirParams.named("glp-1"), rng)
    for value in (
        *(toy, toy.ring, toy.gadget, pn.estimate_security(toy), pn.Label.of(1, "a")),
        *(a, a[:, :], a[0, 1], a.centred(), a.to_ntt(), pn.PreparedMatrix(a)),
        *(key.params, key.verifying_key, key.sign(b"m"), toy_params("hibe"), toy_params(TagIbe)),
    ):
        for twin in (through_pickle(value), copy.deepcopy(value)):
            assert type(twin) is type(value) and twin == value
    assert len({toy, through_pickle(toy), toy.ring, through_pickle(toy.ring)}) == 2
    error = through_pickle(pn.DecryptionError("text"))
    assert (type(error), str(error)) == (pn.DecryptionError, "text")


def test_a_pickle_keeps_a_samplers_options(toy, rng):
    _, trapdoor = pn.generate_trapdoor(toy, rng)
    key, target = pn.SigningKey.generate(toy, rng), pn.sample_uniform(toy.ring, rng)
    for plain, chosen, draw in [
        (trapdoor, trapdoor.sampler(stddev=1e5), lambda s, rng: s.sample_preimage(target, rng)),
        (key, key.with_sampler(precision="high"), lambda k, rng: k.sign(b"m", rng)),
        (
            pn.IntegerGaussian(stddev=1e4),
            pn.IntegerGaussian(stddev=1e4, precision="high"),
            lambda gaussian, rng: (gaussian.sample(999, rng).tolist(), rng.bytes(8)),
        ),
    ]:
        draws = [draw(x, pn.Rng.from_seed("s")) for x in (plain, chosen, through_pickle(chosen))]
        assert draws[0] != draws[1] == draws[2]


def test_generators_and_perturbations_refuse(toy, rng):
    key = pn.SigningKey.generate(toy, rng)
    for value in (rng, key.sample_perturbation(), pn.PerturbationPool(key), rng.bytes):
        for duplicate in (pickle.dumps, lambda value: pickle.dumps(value, 0), copy.deepcopy):
            with pytest.raises(pn.StateError, match="cannot be pickled"):
                duplicate(value)
    with pytest.raises(pn.StateError):
        copy.copy(rng)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_pool_of_processes(start, toy):
    key, master = pn.SigningKey.generate(toy), pn.MasterKey.generate(toy_params(TagIbe))
    pn.sign_batch(key, [b"m"] * 50)  # OpenMP's threads are there before the fork.
    with multiprocessing.get_context(start).Pool(2) as pool:
        signatures = pool.map(key.sign, [b"m"] * 8)
        (carol,) = pool.map(master.extract, ["carol"])
        with pytest.raises(pn.ParameterError, match="no-such-set"):
            pool.apply(pn.TrapdoorParams.named, ["no-such-set"])
    assert all(pn.verify_batch(key.verifying_key, [b"m"] * 8, signatures))
    assert len({signature.salt for signature in signatures}) == 8
    assert pn.decrypt(carol, pn.encrypt(master.encryption_key, "carol", b"hi")) == b"hi"


def test_a_worker_follows_a_scheme_that_is_defined_again():
    def noise_on_a_worker(width):
        facts = pn.SchemeFacts("edited", keys="authority", tags=True)
        scheme = type("Edited", (TagIbe,), {"facts": facts, "noise": lambda *_: width})
        return worker.submit(lambda: toy_params(scheme).noise_stddev).result()

    with loky.ProcessPoolExecutor(1) as worker:
        assert [noise_on_a_worker(width) for width in (2**20, 2**30)] == [2**20, 2**30]


def test_a_worker_follows_the_globals_of_a_scheme():
    program = """
        import postern as pn
        from joblib.externals import loky

        class Mine(pn.CpaScheme):
            facts = pn.SchemeFacts("mine", keys="store")
            def noise(self, s): return width

        with loky.ProcessPoolExecutor(1) as worker:
            for width in (10, 1000):
                print(worker.submit(lambda: pn.EncryptionParams(Mine).noise_stddev).result())
    """
    assert run_program(program).stdout == "10.0\n1000.0\n"


def test_dask_sweeps_a_scheme_of_the_main_script():
    """Each worker has the class twice: from running the script's top, and from the task."""
    program = """
        import postern as pn
        from distributed import Client

        @pn.define_scheme
        class Mine(pn.CpaScheme):
            facts = pn.SchemeFacts("mine", keys="authority", key_label="identity",
                                   ciphertext_label="identity")
            def blocks(self, s): return 1
            def blocks_for(self, key, label): return [key.uniform(key.setting.block_cols, self.id)]
            def noise(self, s): return s.dual_noise(s.trapdoor.stddev, 1)

        if __name__ == "__main__":
            Mine.id = "only the caller's class has this"
            master = pn.MasterKey.generate(pn.EncryptionParams(Mine, security_bits=0))
            sweep = pn.encryption_sweep(Mine, security_bits=0)
            with Client(n_workers=1, threads_per_worker=1, dashboard_address=None) as client:
                first = client.submit(master.extract, "carol").result()
                (row,) = client.submit(pn.run_sweep, sweep, min_time=0).result()
                second = client.submit(master.extract, "dave").result()
            print(row["status"], first.params == second.params == master.params)
    """
    assert run_program(program).stdout == "ok True\n"


def test_a_forked_child_cannot_replay_its_parents_generator():
    program = """
        import os, postern as pn
        rng = pn.Rng.from_seed("parent")
        if os.fork() == 0:
            try:
                rng.bytes(1)
            except pn.StateError as error:
                print(error)
        else:
            os.wait()
            rng.bytes(1)
    """
    assert "before a fork" in run_program(program).stdout


def test_joblib_takes_a_scheme_that_no_module_has():
    class Local(TagIbe):
        facts = pn.SchemeFacts("local", keys="authority", tags=True)

    sweep = pn.encryption_sweep(Local, {"security": [0, 20]})
    master = pn.MasterKey.generate(toy_params(Local))
    run = joblib.delayed(pn.run_sweep)
    tasks = [run(sweep, threads=1, min_time=0, shard=(i, 2)) for i in range(2)]
    *shards, key = joblib.Parallel(2)([*tasks, joblib.delayed(master.extract)("carol")])
    assert [(row["security"], row["status"]) for (row,) in shards] == [(0, "ok"), (20, "ok")]
    assert key.params == master.params


def test_long_calls_let_other_threads_run(toy):
    """With no forced switches, the other thread gets a turn only if a call gives up the GIL."""
    key, (a, trapdoor) = pn.SigningKey.generate(toy), pn.generate_trapdoor(toy)
    usual = sys.getswitchinterval()
    for call in (lambda: key.sign(b"m"), lambda: a.T @ a, lambda: trapdoor.sample_preimage(a)):
        go, turns = threading.Event(), []
        thread = threading.Thread(target=lambda go=go, turns=turns: turns.append(go.wait()))
        sys.setswitchinterval(1000)
        try:
            thread.start()
            go.set()
            assert any(call() and turns for _ in range(100_000))
        finally:
            sys.setswitchinterval(usual)
            thread.join()


def test_threads_share_a_generator_a_matrix_and_a_scheme(toy):
    rng, twin = pn.Rng.from_seed("shared"), pn.Rng.from_seed("shared")
    one = pn.Matrix.identity(toy.ring, 8)
    a, master = one[:, :], pn.MasterKey.generate(toy_params(TagIbe))

    def work(index):
        a[:, :] = (index % 2) * one
        assert a @ one in (one, 0 * one)
        shared, sent = master.encryption_key.encapsulate("carol")
        assert master.extract("carol").decapsulate(sent) == shared
        return rng.bytes(50_000)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(60))) == {twin.bytes(50_000) for _ in range(60)}


def test_a_thread_limit_ends_with_its_block():
    usual = pn.thread_count()
    limit = pn.ThreadLimit(usual + 1)
    with ThreadPoolExecutor(1) as other, limit:
        other.submit(pn.ThreadLimit(usual + 2).__enter__).result()
        other.submit(limit.__enter__).result()
        assert pn.thread_count() == usual + 1
    assert pn.thread_count() == usual


@pytest.mark.parametrize(
    "hours_of_work",
    [
        "pn.sign_batch(key, [data] * 10**6)",
        "pn.verify_batch(key.verifying_key, [data] * 10**6, [key.sign(b'')] * 10**6)",
        "pn.run_sweep(pn.encryption_sweep('lpr'), min_time=10**4, repeats=10**6)",
    ],
)
def test_ctrl_c_stops(hours_of_work):
    program = f"""
        import signal, postern as pn
        key, data = pn.SigningKey.generate(pn.TrapdoorParams(2, [257])), bytes(10**7)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 1.5)
        try:
            {hours_of_work}
        except KeyboardInterrupt:
            print("stopped", key.verifying_key.verify(b"m", key.sign(b"m")))
    """
    assert run_program(program).stdout == "stopped True\n"


@pytest.mark.parametrize(
    "work",
    [
        "key.sign(b'm')",
        "pn.search_params(noise=lambda params: 1e9)",
        "pn.Matrix(ring, array).to_numpy()",
        "pn.IntegerGaussian(stddev=3).sample_around([0.5] * 999)",
        "pn.Label.of([1] * 999).unpack(list[int])",
        "pn.estimate_sizes(key.params)",
        "pn.IntegerGaussian(stddev=Slow())",
        "pn.EncryptionParams('lpr', options=Slow())",
        "with suppress(TypeError): pn.Xof('a', 1.5)",
        "started.set(); pn.sample_normal(4)",  # It is still importing NumPy.
        "pn.run_sweep(pn.Sweep('s', {}, ['ms'], lambda row: row.time('ms', lambda: [0])))",
    ],
)
def test_the_interpreter_exits_under_a_busy_thread(work):
    program = f"""
        import threading, time, postern as pn
        from contextlib import suppress
        key = pn.SigningKey.generate(pn.TrapdoorParams.named("gpv-128"))
        ring, array, started = pn.Ring(4, 17), [[[1, 2, 3, 4]] * 99], threading.Event()
        class Slow:
            def __float__(self, *_):
                while True:
                    started.set()
                    time.sleep(0.0005)
            __getattr__ = __float__
        def forever():
            while True:
                {work}
                started.set()
        threading.Thread(target=forever, daemon=True).start()
        started.wait()
        time.sleep(0.02)
    """
    for _ in range(3):
        assert run_program(program).stderr == ""
