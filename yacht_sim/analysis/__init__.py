"""Questions that people ask, answered as tidy DataFrames and small result objects."""
