"""A date's dice: `recipes` deal them, `evidence` says which to trust, and the `planner` plays them.

`calibration` finds the recipes that fit the evidence, and `saved_game` asks the game itself. The
files at this level are the public functions, where whatever a user names becomes one source.
"""
