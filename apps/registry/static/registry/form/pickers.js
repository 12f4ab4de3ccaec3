// Controls that name other things: searched on the server, so that thousands of them cost the page nothing.

import { button, checkbox, description, el, newId, redrawn, words } from "./dom.js";

const EVERY = "*";
const MOST_SWITCHES = 200;

function searchInput(node, label, attributes) {
  const options = el("datalist", { id: newId() });
  const input = el("input", { type: "text", list: options.id, autocomplete: "off", "aria-label": label, ...attributes });
  const search = async () => {
    const typed = input.value;
    const response = await fetch(`${words.choices.replace("SOURCE", node.source)}?${new URLSearchParams({ q: typed })}`);
    if (!response.ok || response.redirected) return;
    const { choices } = await response.json();
    if (typed === input.value) options.replaceChildren(...choices.map(([key, title]) => el("option", { value: key }, title)));
  };
  input.addEventListener("focus", () => {
    input.after(options);
    search();
  });
  input.addEventListener("input", search);
  return input;
}

export function pick(node, value, set, { label }) {
  return searchInput(node, label, { value, input: (event) => set(event.target.value.trim()) });
}

export function picks(node, value, set, place) {
  if (node.source === "controllers" && description.switches && place.path.length === 1) return switches(value, set);
  let keys = [value ?? []].flat();
  const update = (next, redraw) => {
    set((keys = next));
    redraw();
  };
  let redrawChips;
  const chips = redrawn("cfg-chips", (redraw) => {
    redrawChips = redraw;
    const chip = (key, index) => {
      const remove = () => {
        update(keys.toSpliced(index, 1), redraw);
        input.focus();
      };
      return el("span", { class: "cfg-chip" }, key, button("×", `${words.remove}: ${key}`, remove));
    };
    return keys.length ? keys.map(chip) : el("span", { class: "cfg-help" }, node.source === "roles" ? words.nobody : words.none);
  });
  const take = () => {
    const typed = input.value.split(/[\s,，]+/).filter(Boolean);
    input.value = "";
    if (typed.length) update([...keys, ...typed], redrawChips);
  };
  const keydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    take();
  };
  const input = searchInput(node, `${words.add}: ${place.label}`, { placeholder: words.search, change: take, keydown });
  const listed = el("div", { class: "cfg-picks", hidden: keys.includes(EVERY) }, chips, input);
  const setEvery = (every) => {
    update(every ? [EVERY] : [], redrawChips);
    listed.hidden = every;
  };
  return el("div", { class: "cfg-rows" }, listed, node.every && checkbox(keys.includes(EVERY), setEvery, words.every));
}

function switches(value, set) {
  const on = new Set(value ?? []);
  const offered = new Map(description.switches.map((item) => [item.key, item]));
  for (const key of on) if (!offered.has(key)) offered.set(key, { key, about: "" });
  const row = ({ key, about, mark }) => {
    const flip = (checked) => {
      on[checked ? "add" : "delete"](key);
      set([...on]);
    };
    const text = el("span", {}, el("strong", {}, key), " ", el("span", { class: "cfg-help" }, about));
    const label = checkbox(on.has(key), flip, text, mark && el("span", { class: "r-badge warn" }, mark));
    label.firstChild.role = "switch";
    return label;
  };
  const filter = el("input", { type: "search", "aria-label": words.filter, placeholder: words.filter, hidden: offered.size < 9 });
  filter.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  const shown = redrawn("cfg-switches", (redraw) => {
    filter.oninput = redraw;
    const text = filter.value.toLowerCase();
    const found = [...offered.values()].filter(({ key, about }) => `${key} ${about}`.toLowerCase().includes(text));
    return [found.slice(0, MOST_SWITCHES).map(row), found.length > MOST_SWITCHES && words.narrow];
  });
  return el("div", { class: "cfg-rows" }, filter, shown);
}
