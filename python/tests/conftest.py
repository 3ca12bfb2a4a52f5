"""These tests run on the installed wheels, through `packaging/check-wheels.sh`."""

import os
import sysconfig
from pathlib import Path

import pytest

pytest_plugins = ["pytester"]
REPOSITORY = Path(__file__).parents[2].resolve()


def pytest_addoption(parser):
    parser.addoption("--release", help="the folder of the wheels and the archive")


@pytest.fixture(scope="session")
def release(request):
    return request.config.invocation_params.dir / request.config.getoption("--release")


@pytest.fixture(scope="session", autouse=True)
def newcomer(tmp_path_factory):
    """An empty home, and nothing on the path but the environment's own commands. pip may not use the network."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FUELGAUGE_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("PATH", sysconfig.get_path("scripts"))
        patch.setenv("PIP_NO_INDEX", "1")
        for name in {"FUELGAUGE_PACKS", "FUELGAUGE_COMMAND"} & os.environ.keys():
            patch.delenv(name)
        yield


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def repository():
    return REPOSITORY
