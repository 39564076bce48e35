"""Sends the notices of each store to the targets that an administrator has set up."""
