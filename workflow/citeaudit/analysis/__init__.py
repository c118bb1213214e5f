"""From stored cells to tables, figures and findings. Nothing here runs a model."""
