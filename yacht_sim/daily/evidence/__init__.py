"""The runs that a player saw, and what they say about how the game deals its dice.

This is part of guessing the game's random generator. A hypothesis is one complete guess: a recipe
that turns the date into random draws, and a layout that says which draw becomes which die.

- `observed_run` holds one run's dice and relics, with its date.
- `check` tests one hypothesis against one observed run. Every other test goes through it.
- `matching` picks the hypotheses that would have dealt a run in progress.
- `pooling` and `relic_widths` combine runs of the same day when no recipe is known.
- `trust` finds the first roll or relic of a plan that the evidence does not settle, and `verdict`
  holds the answer.
"""
