// Asks before a link or a reload throws away what was typed in the task form.
const form = document.forms.namedItem("task_form");
const typed = () => JSON.stringify([...new FormData(form)]);
// A form that came back with errors holds typing that was never saved.
const saved = form.querySelector(".errorlist") ? null : typed();
let sending = false;

form.addEventListener("submit", () => (sending = true));
addEventListener("beforeunload", (event) => {
  if (!sending && typed() !== saved) event.preventDefault();
});
