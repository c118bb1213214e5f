"""Replies that cite passages by ID, as study 1's do."""
