"""Tools for an analyst, built on the solver and the simulator.

They compare policies and days, explain where a policy loses ground, search for a strategy card,
sweep over rule settings, tune the stages' targets, and connect to a Dask cluster.
"""
