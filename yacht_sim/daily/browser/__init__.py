"""Playing a saved copy of the game in a browser that has no network.

This package takes a date and the keeps to make, and gives back the run that it observed, as a
person at the screen would. `exploring` chooses which runs to play, and `keeps` holds the ways of
choosing a run's keeps. Nothing here knows of recipes or of dice sources.

The game's page can be built in any way, so its dice and buttons are found by trying them. The
modules that play one run are these, from the top down:

- `player` plays a run, and tries again if that fails. It is where to start reading.
- `whole_run` makes the run's moves, and `judge` decides what it has shown.
- `scoreboard` works out a run's relics and total from the numbers that the page showed, with the
  help of `interpretations`. `rule_checks` says which rules that run has put to the test, and
  `rule_differences` finds other rules when the game does not follow them.
- `discovery` finds out how a page works, and records that in a `page_model`.
- `opener` opens the game, and `game_page` makes single moves in it.
- `dice_reader` and `pips` read the dice, and `controls` ranks and recognises the buttons.
- `tab` calls the scripts in `web/`, which run inside the page and report what it shows.
- `offline_site` answers a tab's requests with what `archive` finds in the saved file.
- `browser` runs Chromium, which `launching` finds.

Two modules stand apart. `hours` finds when the game's day turns. `recording` makes the saved copy
in the first place, and is the only one that lets the browser reach the network.
"""
