"""ALCE's metrics, and the judges that they ask."""
