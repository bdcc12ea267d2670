"""How a date becomes draws, and draws become dice and relics."""
