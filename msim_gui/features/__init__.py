"""The paper's features per bar, and the distances between them."""
