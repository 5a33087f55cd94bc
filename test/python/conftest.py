import pytest

import postern as pn


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def rng():
    return pn.Rng.from_seed("a test")


@pytest.fixture
def toy():
    return pn.TrapdoorParams(16, modulus_bits=40, base=16)
