"""The window's only state, and the file that keeps it."""
