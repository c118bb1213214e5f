"""Retrieving, writing and citing, as every method does them."""
