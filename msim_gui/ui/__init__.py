"""The window: views of the case, and background jobs."""
