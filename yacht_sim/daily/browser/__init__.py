"""A saved copy of the game, played in a browser with no network, as a source of dice.

A sealed `browser` serves the `archive` to a `tab`, where the scripts of `web/` report what shows.
A `visit` makes a player's moves there, reading `faces` and trying `controls`. The `player` plays
whole runs, and the `scoreboard` turns the numbers shown into each run's relics and total. Nothing
after that knows of browsers: `exploring` chooses a day's runs, `questioning` a calibration's dates,
`memory` keeps the runs, and `source` offers all this as a dice source.

A *tray* is five elements that may be the dice. A *gauge* is a number on the page that has kept step
with the run's total or its multiplier: if the number after "Score" read 6, 6 and 24 while the rules
made the total 6, 6 and 24, it is a gauge of the total.
"""
