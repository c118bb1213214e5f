"""The audit of a paper's published numbers. It needs no model."""
