"""Plumbing that knows nothing of the game: errors, input, files, kernels, threads."""
