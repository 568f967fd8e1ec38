"""The linked maps."""
