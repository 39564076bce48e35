from scripts.references import pages


def test_the_generated_references_are_current():
    stale = [path.name for path, text in pages().items() if path.read_text("utf-8") != text]
    assert not stale, "Run `python scripts/references.py`."
