"""How every page writes a time."""

DATE_FORMAT = "d/m/Y"
DATETIME_FORMAT = "d/m/Y H:i"
ZONED_DATETIME_FORMAT = "d/m/Y H:i T"
MONTH_DAY_FORMAT = "j M"
DAY_TIME_FORMAT = "j M H:i"
