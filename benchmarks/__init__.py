"""Benchmarks that time yacht_sim against another program, or against itself on other work.

Each result is a ratio of two times taken side by side, so it depends little on the machine.
Each benchmark first checks that the two sides give the same answer.
"""
