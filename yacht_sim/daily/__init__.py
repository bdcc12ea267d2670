"""A date's dice: recipes, sources, the planner and calibration."""
