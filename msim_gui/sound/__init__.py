"""From an excerpt to samples, and the player."""
