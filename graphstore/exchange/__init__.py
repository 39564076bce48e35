"""Plans in other tools' formats, in and out.

A reader in `formats` turns text into a `ParsedPlan`, and `importer` takes every plan the same way
into the store. Only `reports` is loaded with the package, so that no other operation pays for
the rest.
"""
