// The theme that was chosen on the dashboard. Not a module, so that it runs before the first paint.
document.documentElement.dataset.theme =
  localStorage.getItem("taskweb.theme") ??
  (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

// What was typed on the dashboard and not sent goes at logout. See js/ui/drafts.js.
addEventListener("submit", ({ target }) => {
  if (target !== document.getElementById("logout-form")) return;
  for (const key of Object.keys(localStorage))
    if (key.startsWith("taskweb.draft.")) localStorage.removeItem(key);
});
