"""The stores that this server offers."""

from taskweb.stores.catalog import Registry
from taskweb.stores.served import ServedStore, StoreSummary

registry = Registry()

__all__ = ["ServedStore", "StoreSummary", "registry"]
