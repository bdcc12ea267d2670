"""Playing a saved copy of the game in a browser that has no network.

This package takes a date and the keeps to make, and gives back the run that it observed, as a
person at the screen would. `exploring` chooses which runs to play, and `keeps` holds the ways of
choosing a run's keeps. Nothing here knows of recipes or of dice sources.

The game's page can be built in any way, so its dice and buttons are found by trying them. The
modules that play one run are these, from the top down:

- `player` plays whole runs, and is where to start reading.
- `scoreboard` works out a run's relics and total from the numbers that the page showed. It is
  helped by `interpretations`, and by `rule_differences` when the game does not follow the rules.
- `discovery` finds out how a page works, and records that in a `page_model`.
- `opener` opens the game, and `game_page` makes single moves in it.
- `dice_reader` and `pips` read the dice, and `controls` ranks and recognises the buttons.
- `tab` calls the scripts in `web/`, which run inside the page and report what it shows.
- `browser` runs Chromium, and `archive` answers its requests from the saved file.
"""
