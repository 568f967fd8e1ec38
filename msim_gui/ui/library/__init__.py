"""The library window: works, search, prior art and the originality check."""
