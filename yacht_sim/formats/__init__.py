"""Exporting results as CSV, JSON or Parquet files, which record their origin and load back."""
