"""One supplier's articles: how a delivery, an approval or a recomputation makes their next version."""
