"""Sources of dice: one interface, its kinds, and the TOML file that stores one.

A source gives a date's dice, and the best plan for them. A recipe is a guess at how the game
computes its dice from the date. `source` defines the interface, and its kinds are:

- `recipe_source`: a recipe or a user's function computes the dice of a date.
- `observed_dice`: only the dice that a player saw are known.
- `saved_game`: a saved copy of the game is played to find them out. `game_file`, `explored_date`
  and `game_cache` do that work.

The first two are built from `source_data`, which `source_file` reads from TOML and writes back.
A file may have a recipe for some dates and observed dice for others; `mixed_source` joins the two.
Every kind gives its best keeps as a `plan`.
"""
