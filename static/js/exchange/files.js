// Takes a file from the person, for an import or for a new store on the home page.
import { Refusal } from "../api.js";

const MOST_BYTES = 16 * 1024 * 1024;

/** @param {string} message */
export const refusal = (message) => new Refusal({ code: "invalid_arguments", message });

/** @param {File} file */
export async function readFile(file) {
  const instead = "Use `taskweb import` for it.";
  if (file.size > MOST_BYTES) throw refusal(`${file.name} is over 16 MiB. ${instead}`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw refusal(`${file.name} is a folder, or cannot be read. ${instead}`);
  });
  try {
    return { name: file.name, content: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw refusal(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** @param {FileList} files */
export function onlyFile(files) {
  if (files.length !== 1) throw refusal("Drop one file at a time.");
  return files[0];
}

/** @param {(file: File) => unknown} take */
export function chooseFile(take) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => input.files?.[0] && take(input.files[0]);
  input.click();
}
