"""Note-by-note alignment of two songs' lines, and the evidence that it gives."""
