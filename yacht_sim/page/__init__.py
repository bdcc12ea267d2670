"""The coach as one offline web page, for a phone.

`writing` assembles the file. `game_data` exports what the page needs to know of the rules, and
`plans` exports each date's best line and dice. The folder `web` holds the HTML, CSS and scripts.
"""
