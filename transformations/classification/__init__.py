"""Learns categories from examples and proposes them. SciPy and scikit-learn are loaded only when a row needs that."""
