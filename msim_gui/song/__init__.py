"""The immutable Song, its readers, and what can be cut from it."""
