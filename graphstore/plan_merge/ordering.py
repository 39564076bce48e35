"""Which edges an import adds to those that its plan states."""

from msgspec.structs import replace

from graphstore.formats import implied_order
from graphstore.formats.plan import Malformed, ParsedPlan
from graphstore.results.exchange import ImportFormat, Order


def choices(plan: ParsedPlan, format: ImportFormat, chosen: Order) -> tuple[Order, ...]:
    """The orders that are worth offering, since each gives this plan other edges."""
    found: list[Order] = []
    if any(map(plan.is_implied, plan.edge_origins)):
        found = ["implied", "stated"]
    elif (format, plan.fidelity) == ("markdown", "foreign") and len(plan.rows) > 1:
        headed = len({row.phase for row in plan.rows.values()}) > 1
        found = ["stated", "heading", "line"] if headed else ["stated", "line"]
    if chosen in ("heading", "line") and chosen not in found:
        found = [*(found or ["stated"]), chosen]
    return tuple(found)


def effective(chosen: Order, offered: tuple[Order, ...]) -> Order:
    """A plan that implies no edges has only its stated ones."""
    return "stated" if chosen == "implied" and chosen not in offered else chosen


def apply(plan: ParsedPlan, order: Order, name: str) -> None:
    """Any other order replaces the one that the plan's tool implies."""
    if order == "implied":
        return
    # These three are shared with the plan that this one is a copy of, so they are made anew.
    plan.edges = {edge: how for edge, how in plan.edges.items() if _is_stated(plan, *edge)}
    plan.edge_origins = {edge: at for edge, at in plan.edge_origins.items() if edge in plan.edges}
    plan.rows = {key: replace(row, implied_blockers=()) for key, row in plan.rows.items()}
    if order != "stated":
        try:
            implied_order.order_by(plan, order)
        except Malformed as error:
            raise error.refusal(name) from None


def _is_stated(plan: ParsedPlan, blocker: str, dependant: str) -> bool:
    """Our own JSON marks an implied edge on the row that waits."""
    row = plan.rows.get(dependant)
    return not (plan.is_implied((blocker, dependant)) or (row and blocker in row.implied_blockers))
