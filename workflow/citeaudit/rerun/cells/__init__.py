"""Naming, making and storing cells, which hold every output of a model. A released field is never renamed."""
