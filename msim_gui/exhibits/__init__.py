"""Notation, figures and reports, and the drawing that the window shares."""
