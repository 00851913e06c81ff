// Made from django.po by `python -m sdm.translations`.
var sdmWords = {};
