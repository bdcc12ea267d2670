"""The coach as one web page, for a phone."""
