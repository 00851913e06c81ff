"""Every option, declared once. Validation, the editors and the reference tables all come from these models."""
