"""The Django admin. It lists tasks from a disposable table, and changes them through the store."""
