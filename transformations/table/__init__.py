"""Columns of text, where their rows came from, their keys, and their Parquet files."""
