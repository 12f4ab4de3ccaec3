// The fields of one part, or of something inside it, in their sections.

import { blank, control, inside } from "./controls.js";
import { assign, checkbox, description, el, folded, labelled, redrawn, select, words } from "./dom.js";

const SCALARS = ["text", "number", "choice", "pick"];
const LISTS = ["list", "picks"];

export function group(node, value, set, place) {
  const { fields, sections } = description.groups[node.group];
  const data = value ?? structuredClone(node.default ?? {});
  const top = place.path.length === 0;
  const shown = (name) => !top || !description.only.length || description.only.includes(name);
  const setField = (name) => (next) => {
    const unset = next == null || (next === "" && SCALARS.includes(fields[name].kind));
    assign(data, name, unset ? undefined : next);
    set(data);
  };
  const draw = (name, chosen) => {
    const spec = chosen === true ? { ...fields[name], nullable: false } : fields[name];
    return field(spec, data[name], setField(name), inside(place, name, spec.label));
  };
  for (const [name, spec] of Object.entries(fields)) {
    if (spec.required && spec.kind === "choice") data[name] ??= blank(spec);
  }
  const section = (layout) => {
    const names = layout.fields.filter(shown);
    const body = names.map((name) => draw(name));
    if (layout.variants.length && shown()) body.push(variants(layout, fields, data, setField, draw));
    if (!body.length) return null;
    const grid = el("div", { class: top ? "r-stack" : "cfg-grid" }, body);
    const given = names.flatMap((name) => (name in data ? fields[name].label : []));
    const open = top ? description.unfolded || description.only.length > 0 : given.length > 0;
    const title = [layout.title, top && el("span", { class: "cfg-help" }, ` ${given.join(" · ")}`)];
    const element = layout.folded
      ? folded(title, open, grid)
      : el("section", {}, layout.title && el("h3", {}, layout.title), grid);
    element.classList.toggle("r-card", top);
    return element;
  };
  return el("div", { class: top ? "r-stack" : "cfg-group" }, sections.map(section));
}

// Sets of fields that exclude each other. Choosing another set empties the last one.
function variants(layout, fields, data, setField, draw) {
  const sets = new Map(layout.variants.map((names) => [names[0], names]));
  let chosen = [...sets.keys()].find((name) => name in data) ?? (layout.otherwise ? "" : layout.variants[0][0]);
  const options = [...sets.keys()].map((name) => [name, fields[name].label]);
  let redrawBody;
  const body = redrawn("cfg-grid", (redraw) => {
    redrawBody = redraw;
    return sets.get(chosen)?.map((name) => draw(name, name === chosen)) ?? [];
  });
  const choose = (next) => {
    for (const name of sets.get(chosen) ?? []) setField(name)(undefined);
    if ((chosen = next)) setField(chosen)(blank(fields[chosen]));
    redrawBody();
  };
  const kinds = select(words.kind, layout.otherwise ? [["", layout.otherwise], ...options] : options, chosen, choose);
  return el("div", { class: "r-stack" }, labelled(words.kind, kinds), body);
}

function field(spec, value, set, place) {
  const optional = spec.nullable && !SCALARS.includes(spec.kind) && spec.kind !== "value";
  const drawn = optional ? leftOutOrSet(spec, value, set, place) : control(spec, value, set, place);
  const saysItself = spec.kind === "flag" || (optional && !LISTS.includes(spec.kind));
  const element = saysItself ? el("div", { class: "cfg-field" }, drawn) : labelled(spec.label, drawn, spec.help);
  element.classList.toggle("cfg-wide", !SCALARS.includes(spec.kind));
  element.dataset.path = JSON.stringify(place.path);
  return element;
}

// Only this switch leaves a field out. Removing a list's last item leaves it empty, which means none.
function leftOutOrSet(spec, value, set, place) {
  let redrawBody;
  const body = redrawn("cfg-optional", (redraw) => {
    redrawBody = redraw;
    return value != null && control(spec, value, (next) => set((value = next)), place);
  });
  const use = (used) => {
    set((value = used ? (LISTS.includes(spec.kind) ? [] : {}) : undefined));
    redrawBody();
  };
  const options = [["", spec.leftOut ?? words.none], ["set", words.onlyThese]];
  const toggle = LISTS.includes(spec.kind)
    ? select(spec.label, options, value == null ? "" : "set", use)
    : checkbox(value != null, use, spec.label);
  return el("div", { class: "cfg-rows" }, toggle, body);
}
