import json
import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from yacht_sim import cli

os.environ.update(YACHT_SIM_QUIET="1", MPLBACKEND="agg", COLUMNS="80")
for name in ("YACHT_SIM_SOURCE", "FORCE_COLOR", "GITHUB_ACTIONS"):
    os.environ.pop(name, None)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


# These search for recipes, run the manual or start processes, so `make quick` leaves them out.
SLOW_FILES = ("calibration", "pooling", "trust", "foresight", "saved_page", "docs", "safety")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.stem.removeprefix("test_") in SLOW_FILES:
            item.add_marker(pytest.mark.slow)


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
