"""A supplier's link: pages on which a supplier delivers and corrects, with no account."""
