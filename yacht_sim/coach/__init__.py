"""For a player: advice, a game in progress, and a review of it."""
