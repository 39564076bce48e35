import subprocess

import pytest

from taskweb.linker import link, link_styles
from tests.support.programs import require

MODULES = {
    "package.json": '{"type": "module"}',
    "vendor/vendor.js": "const a=1;export{a as one};",
    "js/two.js": "export const two = 2;",
    "js/sums/add.js": """
import { one } from "../../vendor/vendor.js";
/** @type {import("./no-such-file.js").Type} */
export const where = new URL("./worker.js", import.meta.url).pathname;
export async function add(n) {
  return n + one;
}
console.log("add runs once");
""",
    "js/sums/index.js": 'export { add as next, where } from "./add.js";',
    "js/late.js": """
import { add } from "./sums/add.js";
console.log("late runs on demand");
export function late() {
  return add(40);
}
""",
    "js/main.js": """
import { two } from "./two.js";
import {
  next as after,
  where,
} from "./sums/index.js";
after(two).then(async (n) => {
  console.log(n, where);
  console.log(await (await import("./late.js")).late());
});
""",
}


def write(root, modules):
    for name, source in modules.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(source)
    return root / "js/main.js"


def run(entry):
    command = [require("node", "nodejs"), entry]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_linked_module_does_what_the_separate_ones_do(tmp_path):
    entry = write(tmp_path, MODULES)
    separately = run(entry)

    late = entry.with_name("late.js")
    linked = {entry: link(entry), late: link(late, entry)}
    for path, source in linked.items():
        path.write_text(source)
    for name in ["js/sums/add.js", "js/sums/index.js", "js/two.js", "vendor/vendor.js"]:
        (tmp_path / name).unlink()

    assert run(entry) == separately
    assert separately.endswith("late runs on demand\n41\n")


@pytest.mark.parametrize(
    "line", ["export let live;", 'import all from "./a.js";', 'import * as a from "./a.js";']
)
def test_a_form_that_it_cannot_link_is_named(tmp_path, line):
    with pytest.raises(ValueError, match=r"main\.js: use named imports") as refusal:
        link(write(tmp_path, {"js/main.js": line}))
    assert line in str(refusal.value)


def test_style_sheets_are_joined_in_order(tmp_path):
    sheets = {"all.css": '@import "b.css";\n@import "a.css";\n', "a.css": "a {}", "b.css": "b {}"}
    write(tmp_path, sheets)
    assert link_styles(tmp_path / "all.css") == "b {}\na {}\n"
