"""Variations, training and evaluation."""
