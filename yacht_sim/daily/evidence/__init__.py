"""What was seen of a game, which theories it leaves standing, and how far they can be trusted.

A *sighting* is one run's dice and relics on its date. `check` holds a theory against one. A wrong
die or two is a *slip* of the pen; a run with more is *set aside*. A source, from the inside, is
*knowledge*: sightings, and the theories that fit them. The first theory makes the plan, and the
others are its *rivals*. Where one of them would deal that plan otherwise, there is a *dispute*.
"""
