"""Recognising work that the user has squashed, cherry-picked or applied as a patch."""

from itertools import islice

from graphstore.runner.git import Git

MOST_TRIALS = 200  # pairs of commits that are compared


def as_if_merged(git: Git, head: str, work: str) -> str:
    """`head`, with one more parent: the newest commit of `work` whose changes it has taken.

    Without that parent, a merge takes each of the user's later edits for a conflict, and brings
    back each file that they have since deleted.
    """
    copies = _commits(git, head, work)
    pairs = (
        (original, copy)
        for original, files in (_commits(git, work, head) if copies else ())
        for copy, touched in copies
        if files & touched
    )
    for original, copy in islice(pairs, MOST_TRIALS):
        if git.has_changes_of(copy, original):
            parents = ("-p", head, "-p", original)
            return git("commit-tree", *parents, f"{head}^{{tree}}", stdin="Merge squashed work")
    return head


def _commits(git: Git, tip: str, other: str) -> list[tuple[str, set[str]]]:
    """The commits on the line of `tip` that `other` lacks, newest first, with their files."""
    options = ("--first-parent", "--diff-merges=first-parent", "--no-renames", "--name-only")
    listing = git("log", *options, "--format=%x00%H", f"{other}..{tip}", "--")
    entries = (entry.split("\n") for entry in listing.split("\0")[1:])
    return [(commit, set(files) - {""}) for commit, *files in entries]
