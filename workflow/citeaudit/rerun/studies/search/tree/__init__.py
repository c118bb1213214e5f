"""The tree search, its agent and its rewards."""
