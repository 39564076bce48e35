"""The folder layouts that we open in place, and how to tell them apart."""

import os

from graphstore.backends.folder.layouts.base import Layout
from graphstore.backends.folder.layouts.claude import ClaudeLayout
from graphstore.backends.folder.layouts.learn import LearnLayout
from graphstore.backends.folder.layouts.native import NativeLayout
from graphstore.backends.folder.layouts.tutorial import TutorialLayout

__all__ = ["LAYOUTS", "Layout", "recognise"]

# In order of precedence.
LAYOUTS: dict[str, type[Layout]] = {
    layout.name: layout for layout in (NativeLayout, TutorialLayout, LearnLayout, ClaudeLayout)
}


def recognise(folder: str) -> type[Layout] | None:
    """By the folder's place or markers, and failing that by the names of its files."""
    for layout in LAYOUTS.values():
        if layout.marks(folder):
            return layout
    names = os.listdir(folder) if os.path.isdir(folder) else []
    foreign = [layout for layout in LAYOUTS.values() if layout is not NativeLayout]
    return next((f for f in foreign if any(map(f.pattern.fullmatch, names))), None)
