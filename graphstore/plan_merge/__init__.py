"""Merging a plan into a store: `matching` finds each row's task, and `merge` changes it."""
