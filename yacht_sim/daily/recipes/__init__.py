"""Describe how a game turns a date into random draws, and those draws into dice and relics.

A `Recipe` writes the date as text, adds a prefix or suffix (a salt), hashes the text, does some
arithmetic on the hash, and seeds a random number generator with the result. For example, a game may
hash "yacht:2026-12-25" with FNV-1a and seed mulberry32. A recipe is one kind of `DrawSource`. The
other two are a user's own function, and a set of dice that a player saw.

A `Layout` says which draw becomes which die or relic. If a game takes a new seed for each stage,
then the second die of stage 3 is draw 1 of the stream with the key (2,), since both count from 0.

A `Hypothesis` combines a draw source, a layout and a way of picking relics, and so is a complete
account of how a game deals. A `Day` applies a hypothesis to one date.

Hashes, generators and layouts each have a prior probability, given in bits: a part with 3 bits is
expected in one game out of 2**3. The search for a game's recipe ranks its candidates by these.
"""
