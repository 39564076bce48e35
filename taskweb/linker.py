"""Joins the page's ES modules into one response.

A browser spends about 2 ms on each module that it fetches, even from its cache, and the page has
about a hundred. The files stay plain modules that need no build. Each becomes a function here,
which runs when it is first imported.
"""

import posixpath
import re
from pathlib import Path

ENTRIES = ("js/main.js", "js/graph/layout/worker.js")
# The browser loads these itself: one is minified, and the other starts before the rest arrives.
NATIVE = ("../vendor/vendor.js", "socket.js")

_FROM = re.compile(r'^(import|export) \{([^}]*)\} from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(
    r"^export (default )?((?:async )?(?:function\*?|const|class) (\w+))", re.MULTILINE
)
_DYNAMIC = re.compile(r'\bimport\("(\.[^"]+)"\)(?!\.[A-Z])')  # but not a type in a comment
_OTHER = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def link(entry: Path) -> str:
    """One module that does what the entry does. Raises `ValueError` on a form that it lacks."""
    names, modules = [entry.name], []
    for name in names:
        if name not in NATIVE:
            module = _Module(name, (entry.parent / name).read_text(encoding="utf-8"))
            modules.append(module.as_function())
            names += sorted(module.imports.difference(names))
    used = [name for name in NATIVE if name in names]
    natives = [f'import * as $native{n} from "./{name}";' for n, name in enumerate(used)]
    loaded = ", ".join(f'"{name}": $native{n}' for n, name in enumerate(used))
    return "\n".join(
        [
            *natives,
            f"const $loaded = {{ {loaded} }}, $modules = {{}};",
            "const $load = (name) => ($loaded[name] ??= $modules[name]());",
            *modules,
            "export { $load as load };  // for the console, and for tests",
            f'$load("{entry.name}");\n',
        ]
    )


class _Module:
    def __init__(self, name: str, source: str) -> None:
        self.name = name
        self.imports: set[str] = set()
        self.exports: list[str] = []
        source = _FROM.sub(self._named_imports, source)
        source = _EXPORT.sub(self._declaration, source)
        source = _DYNAMIC.sub(lambda found: f"(async () => {self._load(found[1])})()", source)
        self.body = source.replace("import.meta.url", f'new URL("{name}", import.meta.url)')
        if other := _OTHER.search(self.body):
            raise ValueError(f"{name}: use named imports and constant exports, not {other[0]!r}")

    def as_function(self) -> str:
        exports = ", ".join(self.exports)
        return f'$modules["{self.name}"] = () => {{\n{self.body}\nreturn {{ {exports} }};\n}};'

    def _load(self, relative: str) -> str:
        name = posixpath.normpath(posixpath.join(posixpath.dirname(self.name), relative))
        self.imports.add(name)
        return f'$load("{name}")'

    def _named_imports(self, found: re.Match[str]) -> str:
        keyword, names, relative = found.groups()
        if keyword == "export":
            self.exports += re.findall(r"(\w+)\s*(?:,|$)", names)
        return f"const {{{names.replace(' as ', ': ')}}} = {self._load(relative)};"

    def _declaration(self, found: re.Match[str]) -> str:
        default, declaration, name = found.groups()
        self.exports.append(f"default: {name}" if default else name)
        return declaration
