"""A store that is a folder of JSON files, which other programs may change at any moment."""
