"""The validated form of `params.yaml`.

A default in this package is frozen once released: a setting at its default stays out of a cell's hash,
which is how a new setting leaves old cells standing. To change what users get, edit `params.yaml`.
"""
