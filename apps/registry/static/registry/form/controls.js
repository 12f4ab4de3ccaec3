// One control for each kind of value. Each takes (node, value, set, place), and calls `set` with each new value.
// A place is the control's label and its path in the part.

import { assign, button, checkbox, el, redrawn, select, words } from "./dom.js";

export const CONTROLS = { text, number, flag, choice, list, map, value: anything };
export const control = (node, value, set, place) => CONTROLS[node.kind](node, value, set, place);
export const inside = (place, step, label) => ({ path: [...place.path, step], label });

const BLANKS = { string: "", number: 0, boolean: false, array: [], object: {}, null: null };
const ANYTHING = { kind: "value" };

export function blank(node) {
  if (node.kind === "choice") return node.options[0][0];
  if (node.kind === "list") return [];
  return ["group", "map", "parameters"].includes(node.kind) ? {} : node.blankIsNull ? null : "";
}

function text(node, value, set, { label }) {
  const long = node.long || String(value ?? "").includes("\n");
  const input = el(long ? "textarea" : "input", { "aria-label": label, rows: long && 2, type: !long && "text" });
  input.value = value ?? "";
  input.addEventListener("input", () => set(input.value || (node.blankIsNull ? null : "")));
  return input;
}

function number(node, value, set, { label }) {
  const input = ({ target }) => set(target.value === "" ? null : target.valueAsNumber);
  return el("input", { type: "number", step: "any", "aria-label": label, value, placeholder: node.default, input });
}

function flag(node, value, set, { label }) {
  return checkbox(value ?? node.default ?? false, set, label);
}

function choice(node, value, set, { label }) {
  const chosen = value ?? node.default;
  return select(label, chosen == null || node.nullable ? [["", ""], ...node.options] : node.options, chosen, set);
}

// Rows that can be added, removed and, if `ordered`, moved. `draw(index)` gives a row's controls.
export function rows(items, { label }, { draw, fresh, changed, ordered }) {
  const element = redrawn("cfg-rows", (redraw) => {
    const act = (change, focus) => () => {
      change();
      changed();
      redraw();
      (element.children[focus]?.querySelector("input, select, textarea, button") ?? element.lastChild).focus();
    };
    const move = (from, to) => act(() => items.splice(to, 0, ...items.splice(from, 1)), to);
    const row = (_item, index) => {
      const name = `${label} ${index + 1}`;
      const tools = [
        ordered && index > 0 && button("↑", `${words.up}: ${name}`, move(index, index - 1)),
        ordered && index < items.length - 1 && button("↓", `${words.down}: ${name}`, move(index, index + 1)),
        button("×", `${words.remove}: ${name}`, act(() => items.splice(index, 1))),
      ];
      return el("div", { class: "cfg-item" }, draw(index, name), el("div", { class: "cfg-tools" }, tools));
    };
    const add = act(() => items.push(fresh()), items.length);
    return [items.map(row), button(`+ ${words.add}`, `${words.add}: ${label}`, add)];
  });
  return element;
}

function list(node, value, set, place) {
  const items = [value ?? []].flat();
  const changed = () => set(node.item.kind === "text" ? items.filter(Boolean) : items);
  const draw = (index, name) => {
    const setItem = (item) => {
      items[index] = item;
      changed();
    };
    return control(node.item, items[index], setItem, inside(place, index, name));
  };
  return rows(items, place, { draw, changed, fresh: () => blank(node.item), ordered: node.item.kind === "group" });
}

// The input for `entries[index][0]`. A repeated name stops the form, because one of its values would be lost.
export function nameInput(entries, index, label, changed) {
  const input = el("input", { type: "text", class: "cfg-name", required: true, value: entries[index][0] });
  Object.assign(input, { ariaLabel: `${label}: ${words.name}`, placeholder: words.name });
  const check = () => {
    const repeated = entries.some(([name], other) => other !== index && name === input.value);
    input.setCustomValidity(repeated ? words.repeated : "");
  };
  input.addEventListener("input", () => {
    entries[index][0] = input.value;
    check();
    changed();
  });
  check();
  return input;
}

function map(node, value, set, place) {
  const entries = Object.entries(value ?? {});
  const changed = () => set(Object.fromEntries(entries));
  const draw = (index, label) => {
    const entry = entries[index];
    const setter = (side) => (item) => {
      assign(entry, side, item);
      changed();
    };
    const taken = entries.flatMap(([name]) => (name === entry[0] ? [] : name));
    const free = node.names?.flatMap((name) => (taken.includes(name) ? [] : [[name, name]]));
    const name = free ? select(`${label}: ${words.name}`, free, entry[0], setter(0)) : nameInput(entries, index, label, changed);
    const item = control(node.item, entry[1], setter(1), inside(place, entry[0], `${label}: ${words.value}`));
    return el("div", { class: "cfg-pair" }, name, item);
  };
  const unused = () => node.names?.find((name) => entries.every(([taken]) => taken !== name)) ?? "";
  return rows(entries, place, { draw, changed, fresh: () => [unused(), blank(node.item)] });
}

// Any JSON value: first its type, then a control for that type.
function anything(_node, value, set, place) {
  return redrawn("cfg-any", (redraw) => {
    const type = value == null ? "null" : Array.isArray(value) ? "array" : typeof value;
    const retype = (chosen) => {
      set((value = structuredClone(BLANKS[chosen])));
      redraw();
    };
    const kind = { string: "text", number: "number", boolean: "flag", array: "list", object: "map" }[type];
    const types = Object.keys(BLANKS).map((name) => [name, words[name]]);
    return [select(`${place.label}: ${words.type}`, types, type, retype), kind && control({ kind, item: ANYTHING }, value, set, place)];
  });
}
