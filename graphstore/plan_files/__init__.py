"""The plans that a project keeps in other tools' files: finding, watching and reading them.

Nothing here writes. The formats' modules say where to look, and do the parsing.
"""

from graphstore.plan_files.finding import (
    FoundPlan,
    Watched,
    find_plans,
    plan_at,
    watched_for_project,
)
from graphstore.plan_files.reading import import_content, modified_at, read_plan, watched_for_plan

__all__ = [
    "FoundPlan",
    "Watched",
    "find_plans",
    "import_content",
    "modified_at",
    "plan_at",
    "read_plan",
    "watched_for_plan",
    "watched_for_project",
]
