// Draws the form for one part from its description, and writes the part back into the input called "spec".

import { CONTROLS } from "./controls.js";
import { description, el, root } from "./dom.js";
import { group } from "./groups.js";
import { parameters } from "./parameters.js";
import { pick, picks } from "./pickers.js";

Object.assign(CONTROLS, { group, parameters, pick, picks });

const form = root.closest("form");
const data = JSON.parse(form.elements.spec.value || "{}");
root.append(group({ group: description.root }, data, () => {}, { path: [], label: "" }));

let saved = JSON.stringify(data);
form.addEventListener("submit", () => (saved = form.elements.spec.value = JSON.stringify(data)));
window.addEventListener("beforeunload", (event) => saved !== JSON.stringify(data) && event.preventDefault());
form.addEventListener("invalid", (event) => unfold(event.target), true);

for (const { path, message } of description.problems ?? []) {
  const fields = [...root.querySelectorAll("[data-path]")];
  const field = fields.findLast(({ dataset }) => JSON.parse(dataset.path).every((step, depth) => step === path[depth]));
  field?.append(el("p", { class: "cfg-problem" }, message));
  unfold(field);
}

function unfold(element) {
  for (let fold = element?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}
