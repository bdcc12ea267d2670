"""The best line through dice that are known."""
