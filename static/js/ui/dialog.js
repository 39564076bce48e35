import { render } from "../../vendor/vendor.js";
import { html } from "../html.js";

const MARGIN = 8;

/**
 * Puts a floating element under its anchor, or above it when there is no room, and on screen.
 * @param {HTMLElement} element
 * @param {DOMRect} anchor
 */
export function placeBeside(element, anchor) {
  element.classList.add("anchored");
  const { offsetWidth: width, offsetHeight: height } = element;
  const left = anchor.left + width + MARGIN > innerWidth ? anchor.right - width : anchor.left;
  const below = anchor.bottom + height + MARGIN < innerHeight;
  const top = below ? anchor.bottom + 4 : anchor.top - height - 4;

  element.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`;
  element.style.top = `${Math.max(MARGIN, top)}px`;
}

/**
 * Shows a component in a modal dialog. It gets `close(result)` beside its own props.
 * @param {Function} Component
 * @param {Record<string, unknown> & { title: string, anchor?: Element | null }} props
 * @returns {Promise<any>} The result, or undefined if the person backed out.
 */
export function openDialog(Component, props) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.ariaLabel = props.title;
  return new Promise((resolve) => {
    const close = (/** @type {unknown} */ result) => {
      dialog.close();
      render(null, dialog);
      dialog.remove();
      resolve(result);
    };
    dialog.oncancel = () => close(undefined);
    // A stray click on the backdrop must not throw away what was typed into a form.
    dialog.addEventListener("click", ({ target }) => {
      if (target === dialog && !dialog.querySelector("form")) close(undefined);
    });
    render(html`<${Component} ...${props} close=${close} />`, dialog);
    dialog.showModal();
    if (props.anchor) placeBeside(dialog, props.anchor.getBoundingClientRect());
  });
}

/**
 * @typedef {object} QuestionProps
 * @property {string} title
 * @property {string} verb
 * @property {import("@preact/signals").Signal<string>} answer The draft that holds the text.
 * @property {string} [hint] Without one, it only asks for a yes.
 * @property {boolean} [required]
 */

/** @param {QuestionProps & { close: (confirmed?: boolean) => void }} props */
function Question({ title, hint, verb, required, answer, close }) {
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    close(true);
  };
  return html`<form class="form question" onSubmit=${submit}>
    <h2>${title}</h2>
    ${
      hint
        ? html`<label class="field"
            >${hint}<input
              value=${answer.value}
              onInput=${(/** @type {any} */ event) => (answer.value = event.currentTarget.value)}
              autocomplete="off"
              autofocus
              required=${required}
              pattern=${required ? ".*\\S.*" : undefined}
          /></label>`
        : html`<p class="faint">Ctrl-Z takes it back.</p>`
    }
    <div class="form-buttons">
      <button type="button" class="button" onClick=${() => close()}>Cancel</button>
      <button class="button primary" autofocus=${!hint}>${verb}</button>
    </div>
  </form>`;
}

/** @type {(question: QuestionProps) => Promise<boolean | undefined>} */
export const ask = (question) => openDialog(Question, question);
