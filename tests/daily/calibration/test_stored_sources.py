"""The files in `tests/stored_sources`, which other tests rely on, are what `calibrate` writes."""

from dataclasses import replace

import pytest
from cases import with_default_cases
from stored_sources import CALIBRATIONS, CHRISTMAS_DICE, THREE_RUNS
from support import near

import yacht_sim as ys

# The other files serve one test each, so to check them every time would save no search.
STORED_PATHS = with_default_cases([CHRISTMAS_DICE, THREE_RUNS], list(CALIBRATIONS))


@pytest.mark.parametrize("path", STORED_PATHS, ids=lambda path: path.stem)
def test_calibrate_still_writes_the_stored_source(path):
    calibrate = CALIBRATIONS[path]
    calibrate().save("fresh.toml")
    fresh = ys.load_source("fresh.toml").data
    stored = ys.load_source(path).data
    # The last digits of this figure may depend on the platform.
    assert fresh.coincidence == near(stored.coincidence)
    assert replace(fresh, coincidence=stored.coincidence) == stored
