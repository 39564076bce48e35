"""The folder layouts that we open in place, and how to tell them apart."""

import os

from graphstore import limits
from graphstore.backends.folder.layouts.base import Layout
from graphstore.backends.folder.layouts.claude import ClaudeLayout
from graphstore.backends.folder.layouts.learn import LearnLayout
from graphstore.backends.folder.layouts.native import NativeLayout
from graphstore.backends.folder.layouts.tutorial import TutorialLayout

__all__ = ["FILE_BYTES", "LAYOUTS", "Layout", "recognise"]

FILE_BYTES = 4 * limits.TASK_BYTES  # A task at the limit grows when it is indented.

# The first layout that fits a folder is taken.
LAYOUTS: dict[str, type[Layout]] = {
    layout.name: layout for layout in (NativeLayout, TutorialLayout, LearnLayout, ClaudeLayout)
}


def recognise(folder: str) -> type[Layout] | None:
    """Tell the layout by the folder's place or markers, or else by the names of its files."""
    for layout in LAYOUTS.values():
        if layout.matches(folder):
            return layout
    names = os.listdir(folder) if os.path.isdir(folder) else []
    foreign = [layout for layout in LAYOUTS.values() if layout is not NativeLayout]
    return next((f for f in foreign if any(map(f.pattern.fullmatch, names))), None)
