"""Every operation, defined once as a typed function. `graphstore.client` lists them."""
