"""Working out a game's recipe from dice that a player saw."""
