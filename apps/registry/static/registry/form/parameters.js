// A JSON Schema as a list of parameters. Keywords with no control of their own are kept, under "Other rules".

import { control, inside, nameInput, rows } from "./controls.js";
import { assign, checkbox, el, foldedLazily, labelled, redrawn, select, words } from "./dom.js";

const TYPES = ["string", "number", "integer", "boolean", "array", "object"];
const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const at = (place, word) => ({ path: place.path, label: `${place.label}: ${word}` });
const setter = (schema, keyword, changed) => (value) => {
  assign(schema, keyword, value?.length ? value : undefined);
  changed();
};

export function parameters(_node, value, set, place) {
  const schema = value ?? {};
  const changed = () => {
    if (schema.properties) schema.type ??= "object";
    set(schema);
  };
  const own = schema.type === undefined || schema.type === "object" ? ["type", "properties", "required"] : [];
  const rules = foldedLazily(words.rules, !own.length, () => otherRules(schema, own, changed, place));
  return el("div", { class: "cfg-rows" }, own.length > 0 && properties(schema, changed, place), rules);
}

function properties(schema, changed, place) {
  const required = schema.required ?? [];
  const entries = Object.entries(schema.properties ?? {}).map(([name, item]) => [name, item, required.includes(name)]);
  const undeclared = required.filter((name) => entries.every(([declared]) => declared !== name));
  const store = () => {
    schema.properties = Object.fromEntries(entries);
    const names = [...entries.flatMap(([name, , needed]) => (needed ? name : [])), ...undeclared];
    assign(schema, "required", names.length ? names : undefined);
    changed();
  };
  const draw = (index, label) => {
    const entry = entries[index];
    const setRequired = (needed) => {
      entry[2] = needed;
      store();
    };
    const heading = [nameInput(entries, index, label, store), checkbox(entry[2], setRequired, words.required)];
    return isObject(entry[1]) ? property(entry[1], store, inside(place, entry[0], label), heading) : el("div", {}, heading);
  };
  return rows(entries, place, { draw, changed: store, fresh: () => ["", { type: "string" }, false] });
}

function property(schema, changed, place, [name, required] = []) {
  const plain = !Array.isArray(schema.type) && schema.type !== "null";
  const own = ["description", ...(plain ? ["type"] : [])];
  let redrawRest;
  const rest = redrawn("cfg-rows", (redraw) => {
    redrawRest = redraw;
    return foldedLazily(words.more, false, () => details(schema, own, changed, place));
  });
  const retype = (type) => {
    setter(schema, "type", changed)(type);
    redrawRest();
  };
  const types = [["", words.any], ...TYPES.map((type) => [type, words[type]])];
  const about = control({ kind: "text" }, schema.description, setter(schema, "description", changed), at(place, words.description));
  about.placeholder = words.description;
  const type = plain && select(at(place, words.type).label, types, schema.type, retype);
  return el("div", { class: "cfg-rows" }, el("div", { class: "cfg-row" }, name, type, about, required), rest);
}

// What lies inside a parameter of this type, and its remaining keywords.
function details(schema, shownAlready, changed, place) {
  const own = {};
  if (schema.type === "object") Object.assign(own, { required: null, properties: properties(schema, changed, place) });
  if (schema.type === "array" && isObject(schema.items ?? {})) {
    const items = schema.items ?? {};
    const store = () => {
      schema.items = items;
      changed();
    };
    own.items = labelled(words.items, property(items, store, at(place, words.items)));
  }
  if (schema.type === "string" && (schema.enum ?? []).every((item) => item && typeof item === "string")) {
    const texts = { kind: "list", item: { kind: "text" } };
    const options = control(texts, schema.enum, setter(schema, "enum", changed), at(place, words.options));
    own.enum = labelled(words.options, options);
  }
  const rules = otherRules(schema, [...shownAlready, ...Object.keys(own)], changed, place);
  return el("div", { class: "cfg-rows" }, Object.values(own), labelled(words.rules, rules));
}

function otherRules(schema, own, changed, place) {
  const others = () => Object.entries(schema).filter(([keyword]) => !own.includes(keyword));
  const set = (rules) => {
    for (const [keyword] of others()) delete schema[keyword];
    for (const [keyword, value] of Object.entries(rules)) if (!own.includes(keyword)) assign(schema, keyword, value);
    changed();
  };
  return control({ kind: "map", item: { kind: "value" } }, Object.fromEntries(others()), set, at(place, words.rules));
}
