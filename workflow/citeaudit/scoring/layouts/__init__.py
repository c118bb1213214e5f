"""The layouts in which answers and scores come: other tools' names for fields, and services' own replies."""
