"""How every page writes a time."""

DATE_FORMAT = "d.m.Y"
DATETIME_FORMAT = "d.m.Y, H:i"
ZONED_DATETIME_FORMAT = "d.m.Y, H:i T"
