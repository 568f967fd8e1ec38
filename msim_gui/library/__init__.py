"""A store of songs, and search through it."""
