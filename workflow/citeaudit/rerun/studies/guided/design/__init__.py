"""What is put to the model."""
