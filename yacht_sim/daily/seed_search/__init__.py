"""Working out a game's recipe from dice that a player saw.

A recipe turns a date into dice: it writes the date into a text, hashes the text, does some
arithmetic to get a seed, and starts a generator. `find_recipes.py` is the entry point. It takes
observed runs, and returns every hypothesis that deals them. `search.py` lists the steps of the
search, the cheapest first. They go like this:

1. Decide what to try. `choices.py` lists the choices for each part of a recipe, and `prior.py` says
   how likely each is. If the player saved the game's page, `page.py` reads it, and `clues.py` picks
   out its texts and numbers as further choices.
2. Try the known parts. `catalogue.py` combines them into billions of recipes, and keeps as
   candidates those that deal each date's first roll.
3. If that fails, find one date's seed. `state_scan.py` tries every state of a generator. The
   catalogue is then searched again for what makes that seed, or `solve_constants.py` solves for a
   constant or a prefix that does.
4. Check each candidate against all the runs. `fitting.py` tries it under each layout, with help
   from `solve_factors.py` if the game takes a new seed for each stage or play. It also adds the
   alternatives that the runs cannot tell from it. The search stops at a fit that is too good to be
   chance, as judged in `search_input.py`.
5. Explain the relics. `relics.py` ranks the ways in which the game may draw them.

The inner loops are compiled with Numba, in `hash_kernels.py` and `seed_kernels.py`.
"""
