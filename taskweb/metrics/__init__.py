"""Prometheus metrics. docs/monitoring.md lists them."""
