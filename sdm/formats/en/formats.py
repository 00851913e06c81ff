"""How every page writes a time."""

DATETIME_FORMAT = "j M Y, H:i"
