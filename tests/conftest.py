import gc
import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.configuration import set_hypothesis_home_dir

from yacht_sim import cli

os.environ.update(YACHT_SIM_QUIET="1", MPLBACKEND="agg", COLUMNS="80")
for name in ("YACHT_SIM_SOURCE", "FORCE_COLOR", "GITHUB_ACTIONS"):
    os.environ.pop(name, None)
# No test may read or write the user's own saved game or its cache. Each test has folders of its
# own, and this one is for the fixtures that tests share.
_SHARED_FOLDER = tempfile.TemporaryDirectory()
os.environ.update(YACHT_SIM_DATA=_SHARED_FOLDER.name, YACHT_SIM_CACHE=_SHARED_FOLDER.name)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Its caches take seconds to fill, and would otherwise go with a test's scratch folder.
set_hypothesis_home_dir(Path(__file__).parent.parent / ".hypothesis")
# The libraries' objects are so many that the usual collections take a good part of a run.
gc.set_threshold(100_000)


# All their tests search for recipes.
SLOW_FOLDERS = [
    Path(__file__).parent / "daily" / name for name in ("calibration", "evidence", "seed_search")
]


def pytest_addoption(parser):
    parser.addoption("--sweep", action="store_true", help="run every case, and at full length")


@pytest.hookimpl(tryfirst=True)  # so that `-m` sees the marks
def pytest_collection_modifyitems(config, items):
    for item in items:
        if any(map(item.path.is_relative_to, SLOW_FOLDERS)):
            item.add_marker(pytest.mark.slow)
    if not config.getoption("sweep"):
        config.hook.pytest_deselected(
            items=[one for one in items if one.get_closest_marker("sweep")]
        )
        items[:] = [one for one in items if not one.get_closest_marker("sweep")]


@pytest.fixture(scope="session")
def sweeping(pytestconfig):
    return pytestconfig.getoption("sweep")


class Printed(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def words(self):
        return " ".join(self.out.split())


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("YACHT_SIM_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("YACHT_SIM_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def command(capsys, monkeypatch):
    """Run the command line in this process."""

    def run(*words, typed=()):
        lines = iter(typed)

        def answer(prompt):
            print(prompt, end="")
            for line in lines:
                return line
            raise EOFError

        monkeypatch.setattr("builtins.input", answer)
        with pytest.raises(SystemExit) as stopped:
            cli.run([str(word) for word in words])
        return Printed(stopped.value.code or 0, *capsys.readouterr())

    return run
