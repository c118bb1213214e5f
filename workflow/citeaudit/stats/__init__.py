"""Intervals, tests and power. Nothing here knows of models."""
