"""Help for a player: advice on one roll, a game played move by move, and a review of a run."""
