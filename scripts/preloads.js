// Lists the modules that the first paint needs, so that the browser asks for all of them at once
// instead of finding them one import at a time. `--check` fails if the list is out of date.
import { build } from "esbuild";
import { readFileSync, writeFileSync } from "node:fs";

const TEMPLATE = "templates/preloads.html";

const { metafile } = await build({
  entryPoints: ["static/js/main.js"],
  bundle: true,
  format: "esm",
  metafile: true,
  write: false,
});

const modules = new Set(["static/js/main.js"]);
for (const module of modules) {
  for (const { path, kind } of metafile.inputs[module].imports) {
    if (kind === "import-statement") modules.add(path);
  }
}

const link = (path) => `<link rel="modulepreload" href="{% static '${path.slice(7)}' %}">\n`;
const text = `{% load static %}{# Written by \`npm run preloads\`. #}\n${[...modules].map(link).join("")}`;

if (!process.argv.includes("--check")) writeFileSync(TEMPLATE, text);
else if (readFileSync(TEMPLATE, "utf8") !== text) {
  console.error(`${TEMPLATE} is out of date. Run \`npm run preloads\`.`);
  process.exitCode = 1;
}
