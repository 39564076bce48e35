// Rebuilds static/vendor/vendor.js and its licence notices: `npm install && npm run vendor`.
import { build } from "esbuild";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";

const { metafile } = await build({
  stdin: { contents: readFileSync("static/vendor/vendor.d.ts", "utf8"), resolveDir: "." },
  outfile: "static/vendor/vendor.js",
  banner: { js: "/* Third-party code, built by `npm run vendor`. Licences: LICENSES.txt */" },
  bundle: true,
  format: "esm",
  metafile: true,
  minify: true,
  target: "es2022",
});

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
}

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);
const notices = [...new Set(folders)].sort().map(notice);
writeFileSync("static/vendor/LICENSES.txt", notices.join(`\n${"-".repeat(80)}\n\n`));
