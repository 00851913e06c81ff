"""The small languages that users type: expressions, column expressions and XML paths."""
