"""Fetching data, and one reader a layout."""
