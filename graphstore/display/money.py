"""Sums of money as people read them."""


def dollars(amount: float | None) -> str:
    """An unknown sum and a tiny one must not look like nothing."""
    if amount is None:
        return "unknown"
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"
