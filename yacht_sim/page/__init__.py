"""The coach as one offline web page, for a phone.

`writing` assembles the file. `contents` exports what the page needs to know of the rules, `plans`
exports each date's best line and dice, and the folder `web` holds the page's HTML, CSS and scripts.
"""
