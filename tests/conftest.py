import os
from pathlib import Path

import pytest

from persona_engine import Engine
from persona_engine.training.datasets.public import PublicData


@pytest.fixture(scope="session")
def engine():
    return Engine.load()


@pytest.fixture(scope="session")
def public_directory():
    if not os.environ.get("PERSONA_PUBLIC_DATA"):
        pytest.skip("set PERSONA_PUBLIC_DATA to the directory that docs/training.md describes")
    return Path(os.environ["PERSONA_PUBLIC_DATA"]).resolve()


@pytest.fixture(scope="session")
def public(public_directory):
    return PublicData(public_directory)


@pytest.fixture(scope="session")
def optional_public(request):
    return request.getfixturevalue("public") if os.environ.get("PERSONA_PUBLIC_DATA") else None
