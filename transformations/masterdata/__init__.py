"""Master data lists: their schemas, Transformer Configurations, file name patterns and versions."""
