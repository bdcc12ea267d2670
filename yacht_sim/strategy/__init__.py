"""Policies, the tables that they become, the solver and exact evaluation."""
