"""How every page writes a time."""

DATE_FORMAT = "j M Y"
DATETIME_FORMAT = "j M Y, H:i"
ZONED_DATETIME_FORMAT = "j M Y, H:i T"
MONTH_DAY_FORMAT = "j M"
DAY_TIME_FORMAT = "j M, H:i"
