"""Sent on a feed's own thread, after its sockets have been woken."""

from django.dispatch import Signal

store_loaded = Signal()  # name, store, view
store_changed = Signal()  # name, store, update
