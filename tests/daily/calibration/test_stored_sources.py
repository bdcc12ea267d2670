"""The files in `tests/stored_sources`, which other tests rely on, are what `calibrate` writes."""

from dataclasses import replace

import pytest
from stored_sources import CALIBRATIONS
from support import near

import yacht_sim as ys


@pytest.mark.long
@pytest.mark.parametrize("path", CALIBRATIONS, ids=lambda path: path.stem)
def test_calibrate_still_writes_the_stored_source(path):
    calibrate = CALIBRATIONS[path]
    calibrate().save("fresh.toml")
    fresh = ys.load_source("fresh.toml").data
    stored = ys.load_source(path).data
    # The last digits of this figure may depend on the platform.
    assert fresh.coincidence == near(stored.coincidence)
    assert replace(fresh, coincidence=stored.coincidence) == stored
