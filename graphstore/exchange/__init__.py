"""The caller's side of an import: `files` reads a plan or a store from the caller's own disk."""
