"""From a dropped file to a supplier with published articles. Nothing is saved before the last step."""
