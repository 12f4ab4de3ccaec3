// Mends what the admin theme leaves out of reach of keyboards and screen readers.
(() => {
  const words = document.currentScript.dataset;
  const each = (selector, act) => document.querySelectorAll(selector).forEach(act);
  const MENU = 'span[x-on\\:click^="sidebar"]';

  each(`a[x-on\\:click]:not([href]), div[x-on\\:click^="openUserLinks"], ${MENU}`, (control) => {
    Object.assign(control, { role: "button", tabIndex: 0 });
    control.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      control.click();
    });
  });
  each(MENU, (control) => (control.ariaLabel = words.menu));
  addEventListener("load", () => each(".simplebar-content-wrapper", (area) => (area.ariaLabel = words.scrollable)));

  // Pickers are made when jQuery is ready, and hide the labelled <select> behind a search box with no name.
  window.django?.jQuery?.(() =>
    each(".select2-search__field", (box) => {
      box.ariaLabel = box.closest(".select2").previousElementSibling.labels[0].textContent.trim();
    }),
  );
})();
