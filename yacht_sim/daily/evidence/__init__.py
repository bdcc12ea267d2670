"""Where a date's dice come from: layouts, recipes, evidence, and how far to trust them."""
