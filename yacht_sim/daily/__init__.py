"""A date's dice: where they come from, the best line through them, and calibration."""
