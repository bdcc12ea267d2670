"""Calibrate again, and replace each stored source file in this folder with the result."""

import tempfile
from contextlib import chdir

from stored_sources import CALIBRATIONS

# The games that are calibrated on write their own source files into the working folder.
with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
    for path, calibrate in CALIBRATIONS.items():
        calibration = calibrate()
        path.unlink(missing_ok=True)  # Saving would otherwise add to the old file.
        calibration.save(path)
        print(f"{path.name}: {calibration.summary}")
