"""The feature lab: a window of its own, which a plain comparison never needs."""
