"""The ESM encoder and the Parquet store."""
