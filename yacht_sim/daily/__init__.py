"""A date's dice, and the best keeps for them.

The game computes each day's dice from the date, by a method that it does not publish. A guess at
that method is called a recipe, and finding the right one from dice that were seen is called
calibration. Once the dice are known, a run can be planned in advance.

The folders, from the bottom up. Each imports only from the rows above it in this list.

- `recipes`: how a game turns a date into dice.
- `planner` finds the best keeps for known dice; `evidence` tests recipes against runs seen.
- `seed_search` finds the recipes that fit some runs; `browser` plays a saved copy of the game.
- `sources`: the one interface through which everything else gets a date's dice and its plan.
- `calibration`: from what a player saw to a source, and a report on it.

The files at this level hold the public functions, which turn a user's arguments into a source.
"""
