"""Joins the page's ES modules, and its style sheets, into a few responses.

A browser spends about 2 ms on each file that it fetches, even from its cache, and the page has
about a hundred. The files stay plain modules that need no build. Each becomes a function here,
which runs when it is first imported.
"""

import posixpath
import re
from pathlib import Path

# Each script that the browser asks for, and the one that it has by then.
SCRIPTS = {"js/main.js": None, "js/later.js": "js/main.js", "js/graph/layout/worker.js": None}
STYLES = "css/page.css"

# Chromium then compiles while it downloads, off the main thread: the graph is 20 ms earlier.
_COMPILE_NOW = "//# allFunctionsCalledOnLoad"
_LOADER = """export const $modules = {};
const $loaded = {};
export const $load = (name) => ($loaded[name] ??= $modules[name]());"""

_FROM = re.compile(r'^(import|export) \{([^}]*)\} from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|const|class) (\w+))", re.MULTILINE)
_MINIFIED_EXPORTS = re.compile(r"export\{([^}]*)\};$")
_OTHER = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)
_SHEET = re.compile(r'^@import "([^"]+)";', re.MULTILINE)


def link_styles(sheet: Path) -> str:
    return _SHEET.sub(lambda found: _read(sheet.parent / found[1]), _read(sheet))


def link(entry: Path, base: Path | None = None) -> str:
    """One module that does what the entry does. Raises `ValueError` on a form that it lacks.

    It shares the modules of `base`, a linked script in the same folder. `import()` is left as it
    is, so it works only in that folder.
    """
    modules = _imported_by(entry)
    shared = _imported_by(base) if base else {}
    head = f'import {{ $load, $modules }} from "./{base.name}";' if base else _LOADER
    bodies = [module.as_function() for name, module in modules.items() if name not in shared]
    exports = ", ".join(modules[entry.name].exports)
    tail = f'export const {{ {exports} }} = $load("{entry.name}");\n'
    return "\n".join(["" if base else _COMPILE_NOW, head, *bodies, tail])


def _imported_by(entry: Path) -> dict[str, "_Module"]:
    names, modules = [entry.name], {}
    for name in names:
        modules[name] = _Module(name, _read(entry.parent / name))
        names += sorted(modules[name].imports.difference(names))
    return modules


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


class _Module:
    def __init__(self, name: str, source: str) -> None:
        self.name = name
        self.imports: set[str] = set()
        self.exports: dict[str, str] = {}  # the name outside, and the one inside
        source = _FROM.sub(self._named_imports, source)
        source = _EXPORT.sub(self._declaration, source)
        source = _MINIFIED_EXPORTS.sub(self._export_list, source)
        self.body = source.replace("import.meta.url", f'new URL("{name}", import.meta.url)')
        if other := _OTHER.search(self.body):
            raise ValueError(f"{name}: use named imports and constant exports, not {other[0]!r}")

    def as_function(self) -> str:
        exports = ", ".join(f"{outside}: {inside}" for outside, inside in self.exports.items())
        return f'$modules["{self.name}"] = () => {{\n{self.body}\nreturn {{ {exports} }};\n}};'

    def _named_imports(self, found: re.Match[str]) -> str:
        keyword, names, relative = found.groups()
        if keyword == "export":
            self.exports |= {name: name for name in re.findall(r"(\w+)\s*(?:,|$)", names)}
        source = posixpath.normpath(posixpath.join(posixpath.dirname(self.name), relative))
        self.imports.add(source)
        return f'const {{{names.replace(" as ", ": ")}}} = $load("{source}");'

    def _declaration(self, found: re.Match[str]) -> str:
        self.exports[found[2]] = found[2]
        return found[1]

    def _export_list(self, found: re.Match[str]) -> str:
        self.exports |= {pair.split()[-1]: pair.split()[0] for pair in found[1].split(",")}
        return ""
