"""From settings to pinned cells and their jobs, and the checks before any runs. It names no study."""
