"""The stores that this server offers."""

from taskweb.stores.served import ServedStore, StoreSummary
from taskweb.stores.store_registry import StoreRegistry

registry = StoreRegistry()

__all__ = ["ServedStore", "StoreSummary", "registry"]
