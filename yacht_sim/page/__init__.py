"""The coach as one offline web page, for a phone.

`writing` assembles the file. `game_data` exports what the page needs to know of the rules, and
`plans` exports each date's dice and the best moves for them. The folder `web` holds the HTML, CSS
and scripts, which start in `main.js`.
"""
