"""Delivered pictures, kept for as long as rows may name them."""
