"""Sources of dice: one interface, its kinds, and the TOML file that stores one.

A source gives a date's dice, and the best plan for them. A recipe is a guess at how the game
computes its dice from the date. `source` defines the interface, and its kinds are:

- `recipe_source`: a recipe or a user's function computes the dice of a date.
- `observed_dice`: only the dice that a player saw are known.
- `saved_game`: a saved copy of the game is played to find them out. Its `game_file` knows what
  holds for every date, as a `learnt_game`, and an `explored_date` knows one day. Both are kept in
  the `game_cache`. `game_verdict` says what may be claimed, and `default_game` where a user's own
  copy is stored.

The first two are built from `source_data`, which `source_file` reads from TOML and writes back.
A file may have a recipe for some dates and observed dice for others; `mixed_source` joins the two.
If the file says when the game's day turns, `clocked_source` turns a player's dates into the game's.
Every kind gives its best keeps as a `plan`.
"""
