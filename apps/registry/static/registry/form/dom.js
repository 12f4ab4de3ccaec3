// What every control is built from. Users' text only ever becomes text nodes and attribute values.

export const root = document.getElementById("generated");
export const words = root.dataset;
export const description = JSON.parse(document.getElementById("generated-description").textContent);

let count = 0;
export const newId = () => `generated-${++count}`;

export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (text, label, click) =>
  el("button", { type: "button", class: "cfg-small", "aria-label": label, title: label, click }, text);

export const checkbox = (checked, set, ...label) =>
  el(
    "label",
    { class: "cfg-check" },
    el("input", { type: "checkbox", checked, change: (event) => set(event.target.checked) }),
    ...label,
  );

export function select(label, options, value, set) {
  const items = options.map(([key, text]) => el("option", { value: key, selected: key === value }, text));
  return el("select", { "aria-label": label, change: (event) => set(event.target.value) }, items);
}

export const folded = (title, open, ...children) => el("details", { open }, el("summary", {}, title), ...children);

// Drawn when it is first opened, because an imported schema can hold thousands of nested rules.
export function foldedLazily(title, open, draw) {
  const fold = folded(title, open, open && draw());
  if (!open) fold.addEventListener("toggle", () => fold.append(draw()), { once: true });
  return fold;
}

// An element whose children `draw(redraw)` gives, now and whenever it calls `redraw`.
export function redrawn(className, draw) {
  const element = el("div", { class: className });
  const redraw = () => element.replaceChildren(...[draw(redraw)].flat(2).filter(Boolean));
  redraw();
  return element;
}

export function labelled(label, control, help) {
  const single = control.matches("input, select, textarea");
  const id = newId();
  const hint = help && el("p", { class: "cfg-help" }, help);
  if (single) {
    control.id = id;
    control.removeAttribute("aria-label");
  }
  return el(
    "div",
    { class: "cfg-field", role: !single && "group", "aria-labelledby": !single && id },
    single ? el("label", { for: id }, label) : el("span", { class: "cfg-label", id }, label),
    single ? [control, hint] : [hint, control],
  );
}

// Sets a property, or takes it out for `undefined`: the difference between "left out" and "empty".
export function assign(object, name, value) {
  if (value === undefined) delete object[name];
  else Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
}
