"""Working out a game's recipe from dice that a player saw.

The search, which `search.py` lists step by step:

1. The `prior` says how likely each part of a recipe is, and the `catalogue` combines the parts.
2. Billions of those recipes are tried in `bulk` on each date's first roll. What passes is one of
   the `candidates`.
3. If none will do, a *scan* of all the `states` of a generator gives one date's `seeds`. The
   catalogue is then searched for what makes such a seed, or its `origins` are solved for.
4. `fitting` holds each candidate against all the runs, under each layout, and solves for `factors`
   if the game seems to reseed. The search ends at a *fit* that is too good to be chance.
5. Its `rivals` are added, the ways of drawing `relics` are weighed, and a `report` is written. If
   nothing fits every run, `outliers` are left out in turn.

A *group* is some choices for one part, with their joint chance: the six commonest spellings are a
group of 1 bit. A *batch* is one group of each part, and is tried all at once. A *roller* turns a
seed into dice: mulberry32, by remainder, skipping 2. A *probe* is the few dice that it must deal.
"""
