"""Results as CSV, JSON or Parquet files that carry their origin and load back unchanged."""
