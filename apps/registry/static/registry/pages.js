// Small behaviours that a template asks for with a data attribute, whose value selects what they act on.

const each = (attribute, use) =>
  document.querySelectorAll(`[${attribute}]`).forEach((control) => {
    use(control, () => [...document.querySelectorAll(control.getAttribute(attribute))]);
  });

each("data-filters", (input, items) => {
  input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  input.addEventListener("input", () => {
    const text = input.value.toLowerCase();
    for (const item of items()) item.hidden = !item.textContent.toLowerCase().includes(text);
  });
});

each("data-ticks", (master, boxes) =>
  master.addEventListener("change", () => boxes().forEach((box) => (box.checked = master.checked))),
);

each("data-gathers", (input, boxes) =>
  input.form.addEventListener("submit", () => {
    input.value = boxes().flatMap((box) => (box.checked ? box.value : [])).join(" ");
  }),
);

document.querySelector(".cfg-side [aria-current]")?.scrollIntoView({ block: "nearest" });

// The theme writes a chosen file's name into the nearest text field, whichever field that is.
document
  .querySelector(".cfg")
  .addEventListener("change", (event) => event.target.type === "file" && event.stopPropagation(), true);
