"""The graph's exported SVG, which is drawn by the same code as the canvas and can be read back."""

import re
from xml.etree import ElementTree

from tests.support.drawing import from_menu, settle


def download(page, name):
    """The name and the bytes of the file that an item of the graph's menu saves."""
    settle(page)
    with page.expect_download() as started:
        from_menu(page, name)
    return started.value.suggested_filename, started.value.path().read_bytes()


class Picture:
    """The SVG of a graph whose subjects each fit one line. It names cards by their subjects."""

    def __init__(self, page):
        self.source = download(page, "Export as SVG")[1].decode()
        self.root = ElementTree.fromstring(self.source)
        self.texts = [text.text for text in self.root.findall("{*}text")]

    def lines(self):
        """Each line between cards and dots, as "from to", with "solid", "dashed" or "dotted"."""
        found = {}
        for path in self.root.findall("{*}path[@fill='none']"):
            numbers = [float(number) for number in re.findall(r"-?[\d.]+", path.get("d"))]
            ends = self._name_at(*numbers[:2]), self._name_at(*numbers[-2:])
            if all(ends) and not path.get("transform"):
                dash = float(path.get("stroke-dasharray", "0").split()[0])
                found[" ".join(ends)] = "dashed" if dash > 3 else "dotted" if dash else "solid"
        return found

    def _name_at(self, x, y):
        for rect in self.root.findall("{*}rect")[1:]:  # The first is the background.
            left, top, width, height = (float(rect.get(a)) for a in ("x", "y", "width", "height"))
            if abs(top + height / 2 - y) > 1 or not left - 7 <= x <= left + width + 1:
                continue
            if width == height:
                return "dot"
            for text in self.root.findall("{*}text[@font-size='13']"):
                if (
                    0 < float(text.get("x")) - left < width
                    and 0 < float(text.get("y")) - top < height
                ):
                    return text.text
        return None
