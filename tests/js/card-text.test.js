import assert from "node:assert/strict";
import { test } from "node:test";
import { splitAtBreaks, withoutBackticks } from "../../static/js/graph/card-text.js";

test("a long name or path may break between its words, and nothing else may", () => {
  assert.deepEqual(splitAtBreaks("Wire WorkspaceBridge in"), ["Wire Workspace", "Bridge in"]);
  assert.deepEqual(splitAtBreaks("docs/tune_mode.md"), ["docs/", "tune_", "mode.", "md"]);
  for (const text of ["Use GitHub and/or mail", "Internationalisation", ""])
    assert.deepEqual(splitAtBreaks(text), [text]);
});

test("only a pair of backticks is taken for a mark", () => {
  assert.equal(withoutBackticks("Add `a` and `b` to the ` key"), "Add a and b to the ` key");
});
