// Shortens owners' names to fit a card, keeping what tells one from another. The agents of one run
// are "root/run-82ef.1" and "root/run-82ef.2", so cutting off the end would not do.

/** A card has room for about this many characters of a name. */
const LONGEST = 13;
/** A name that loses its middle keeps this many characters of its start. */
const HEAD = 4;

export class OwnerNames {
  /** This maps each name to its short forms, the best first. @type {Map<string, string[]>} */
  #forms = new Map();
  /** This counts the names that have each short form. @type {Map<string, number>} */
  #uses = new Map();

  /** @param {string} name @returns {boolean} whether another name may now need another form */
  add(name) {
    if (this.#forms.has(name)) return false;
    const forms = [...new Set(shortForms(name))];
    this.#forms.set(name, forms);
    for (const form of forms) this.#uses.set(form, (this.#uses.get(form) ?? 0) + 1);
    return forms.some((form) => this.#uses.get(form) === 2);
  }

  /** Returns the best form that no other name has. @param {string} name */
  shorten(name) {
    return this.#forms.get(name)?.find((form) => this.#uses.get(form) === 1) ?? name;
  }
}

/** Returns a name's last part, then both its ends, then each stretch of it. @param {string} name */
function shortForms(name) {
  const letters = [...name];
  if (letters.length <= LONGEST) return [name];
  const lastPart = name.split("/").at(-1)?.split("@")[0] || name;
  const stretches = [];
  for (let start = 0; start < letters.length; start += LONGEST - 2) {
    const rest = letters.slice(start);
    const cut = rest.length > LONGEST - 2;
    stretches.push(`${start ? "…" : ""}${rest.slice(0, LONGEST - 2).join("")}${cut ? "…" : ""}`);
  }
  return [withoutMiddle([...lastPart]), withoutMiddle(letters), ...stretches];
}

/** @param {string[]} letters */
function withoutMiddle(letters) {
  if (letters.length <= LONGEST) return letters.join("");
  return [...letters.slice(0, HEAD), "…", ...letters.slice(HEAD + 1 - LONGEST)].join("");
}
