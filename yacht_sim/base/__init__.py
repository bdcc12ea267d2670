"""Helpers that know nothing of the game: errors, typed input, files, compiling and threads."""
