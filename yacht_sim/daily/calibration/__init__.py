"""Calibration: from the dice that a player saw to a source, and a report on it.

The aim is to find the game's recipe, the steps by which it turns a date into dice. The source that
holds the recipe can then give the dice of other dates.

1. `inputs` reads whatever the player gave as observed runs and earlier sources.
2. `merging` combines those into one body of evidence. Nothing else merges evidence.
3. `calibration` runs the seed search on it, and holds the result. `report` says what the recipes
   that fit agree on, and `no_recipe` gives advice if none fits.

`from_saved_game` gathers the evidence by playing a saved game, in place of a player.
"""
