"""From two songs to images, a mask, matches and their explanation."""
