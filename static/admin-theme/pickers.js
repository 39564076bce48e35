// Autocomplete for blockers and parents, from the store that the task belongs to.
/* global django */
django.jQuery(($) => {
  const pickers = $("select[data-suggest]");
  const store = $("#id_store");
  pickers.each((_, picker) => {
    const { suggest, store: own, except } = picker.dataset;
    $(picker).select2({
      theme: "admin-autocomplete",
      width: "100%",
      placeholder: "Search by id or subject",
      allowClear: !picker.multiple,
      ajax: {
        url: suggest,
        delay: 120,
        data: ({ term }) => ({ term, except, store: store.val() ?? own }),
      },
    });
  });
  // The same id is another task in another store.
  store.on("change", () => pickers.empty().trigger("change"));
});
