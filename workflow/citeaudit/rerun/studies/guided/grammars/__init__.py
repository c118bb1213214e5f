"""What each backend's grammar accepts, and why replies part."""
