// What Remit runs inside a page: finding elements as a person would, and reading them.

const FIELDS = "input:not([type=hidden],[type=submit],[type=button],[type=reset],[type=image]),textarea,select," +
  "[contenteditable]:not([contenteditable=false]),[role=textbox],[role=combobox]";
const BUTTONS = "button,a,input,summary,label,[onclick],[role=button],[role=link],[role=tab],[role^=menuitem]," +
  "[role=option],[role=checkbox],[role=radio],[role=treeitem]";
const TABLES = "table,[role=table],[role=grid],[role=treegrid]";
const MAX_TEXT = 200000, MAX_ROWS = 10000;

const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const plain = (text) => tidy(text).normalize("NFKC").toLowerCase().replace(/^[\s*]+|[\s:*]+$/g, "");
const isShown = (element) => element.checkVisibility({ visibilityProperty: true }) && element.getClientRects().length > 0;

// The document, with its open shadow roots and the frames of its own origin.
function roots(root = document) {
  const inner = [...root.querySelectorAll("*")].map((each) => each.shadowRoot ?? each.contentDocument);
  return [root, ...inner.filter(Boolean).flatMap((each) => roots(each))];
}

const shown = (selector) => roots().flatMap((root) => [...root.querySelectorAll(selector)]).filter(isShown);
const pageText = () => roots().map((root) => root.body?.innerText ?? "").join("\n");

function ownText(label) {
  const copy = label.cloneNode(true);
  copy.querySelectorAll("select,textarea").forEach((field) => field.remove());
  return copy.textContent;
}

function namesOf(element) {
  const ids = (element.getAttribute("aria-labelledby") ?? "").split(" ");
  const names = ["aria-label", "placeholder", "title", "alt"].map((name) => element.getAttribute(name));
  names.push(ids.map((id) => element.getRootNode().getElementById(id)?.textContent).join(" "));
  names.push(...[...(element.labels ?? [])].map(ownText));
  if (element.matches(TABLES)) names.push(element.caption?.innerText, element.previousElementSibling?.innerText);
  else if (element.matches("input[type=submit],input[type=button],input[type=reset]")) names.push(element.value);
  else if (!element.matches(FIELDS)) names.push(element.textContent, element.innerText, element.querySelector("img")?.alt);
  return names.map(plain).filter(Boolean);
}

// Older forms put a field's name in the cell or the text before it, with no <label>.
function namesBeside(field) {
  const before = [field.previousSibling, field.previousElementSibling, field.parentElement?.previousElementSibling,
    field.closest("td,dd")?.previousElementSibling];
  return [...before.map((node) => node?.textContent), field.getAttribute("name")].map(plain).filter(Boolean);
}

const innermost = (elements) => elements.filter((each) => !elements.some((other) => other !== each && each.contains(other)));

// The whole label only: "Order 1" must never press "Order 12".
function named(elements, label, ...ways) {
  const matches = ways.map((names) => elements.filter((each) => names(each).includes(plain(label))));
  return innermost(matches.find((found) => found.length) ?? []);
}

function withText(label) {
  const wanted = plain(label);
  const all = roots().flatMap((root) => [...root.querySelectorAll("body *, :host *")]);
  return innermost(all.filter((each) => each.textContent.length < 2000 && plain(each.textContent) === wanted && isShown(each)));
}

function candidates(action, label, selector) {
  if (selector) return label ? named(shown(selector), label, namesOf, namesBeside) : shown(selector);
  if (action === "read_table") return label ? named(shown(TABLES), label, namesOf, headingsOf) : largestFirst(shown(TABLES));
  const fields = () => named(shown(FIELDS), label, namesOf, namesBeside);
  const buttons = () => named(shown(BUTTONS), label, namesOf);
  const texts = () => withText(label);
  const besideTexts = () => texts().map((each) => (each.closest("th,td,dt") ?? each).nextElementSibling).filter(Boolean);
  const groups = () => named(shown("fieldset,[role=radiogroup]"), label, namesOf, (each) => [plain(each.querySelector("legend")?.innerText)]);
  const ways = { fill: [fields], choose: [fields, groups], click: [buttons, texts], read_text: [fields, besideTexts, texts] };
  for (const way of ways[action] ?? [fields, buttons, texts]) {
    const found = way();
    if (found.length) return found;
  }
  return [];
}

// Where to click it, or null if it is disabled or something lies over it.
function pointOf(element) {
  if (element.matches(":disabled,[aria-disabled=true]")) return null;
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const box = [...element.getClientRects()].find((each) => each.width && each.height);
  if (!box) return null;
  let x = box.left + box.width / 2, y = box.top + box.height / 2;
  const top = element.getRootNode().elementFromPoint(x, y);
  if (!element.contains(top) && top?.closest("label")?.control !== element) return null;
  for (let frame = element; (frame = frame.ownerDocument.defaultView.frameElement); ) {
    const outer = frame.getBoundingClientRect();
    x += outer.left + frame.clientLeft;
    y += outer.top + frame.clientTop;
  }
  return { x, y };
}

function clickFirst(elements, then) {
  for (const element of elements) {
    const click = pointOf(element);
    if (click) return { click, then };
  }
  return { problem: elements.length ? "blocked" : "missing" };
}

function setValue(field, value) {
  field.focus();
  field.value = value;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  return {};
}

function fill(fields, value) {
  const open = fields.filter((each) => !each.matches(":disabled") && !each.readOnly);
  const field = open.find(pointOf) ?? open[0];
  if (!field) return { problem: "blocked" };
  if (field.matches("select,[type=checkbox]")) return choose([field], value);
  if (/^(date|time|month|week|color|range)/.test(field.type)) return setValue(field, value);
  field.focus();
  if (!field.contains(field.getRootNode().activeElement)) return { problem: "blocked" }; // or the text would go elsewhere
  if (field.select) field.select();
  else field.ownerDocument.getSelection().selectAllChildren(field);
  return { then: "type" };
}

function choose(fields, value) {
  const [field] = fields;
  if (field.matches("[type=checkbox]")) {
    return field.checked === /^(true|yes|on|1|是)$/i.test(value) ? {} : clickFirst([field]);
  }
  if (field.matches("fieldset,[role=radiogroup],[type=radio]")) {
    const radios = shown("[type=radio],[role=radio]").filter((each) => field.contains(each) || (each.name && each.name === field.name));
    const wanted = named(radios, value, namesOf, (each) => [plain(each.value)]);
    return wanted.length ? clickFirst(wanted) : { problem: "no option" };
  }
  if (!field.matches("select")) return clickFirst(fields, "pick");
  if (field.disabled) return { problem: "blocked" };
  const [option] = named([...field.options], value, (each) => [plain(each.text)], (each) => [plain(each.value)]);
  return option && !option.disabled ? setValue(field, option.value) : { problem: "no option" };
}

function textOf(element) {
  if (element.matches("select")) return [...element.selectedOptions].map((option) => option.text).join(", ");
  if (element.matches("[type=password]")) return "";
  if (element.matches("[type=checkbox],[type=radio]")) return String(element.checked);
  if (element.matches("input,textarea")) return element.value;
  const [field, second] = element.querySelectorAll("input:not([type=hidden]),select,textarea");
  if (field && !second && (field.matches("select") || !tidy(element.innerText))) return textOf(field);
  return (element.innerText ?? element.textContent).trim();
}

const rowsOf = (table) => [...(table.rows ?? table.querySelectorAll("[role=row]"))].filter(isShown);
const cellsOf = (row) => [...(row.cells ?? row.querySelectorAll("[role$=cell],[role$=header]"))];
const isHeading = (cell) => cell.matches("th,thead *,[role=columnheader]");
const headingsOf = (table) => rowsOf(table).slice(0, 1).flatMap(cellsOf).map((cell) => plain(cell.innerText));
const largestFirst = (tables) => innermost(tables).sort((one, other) => rowsOf(other).length - rowsOf(one).length);

// Each row as a list with one cell for each column, so that a merged cell counts in all that it covers.
function gridOf(rows) {
  const grid = rows.map(() => []);
  rows.forEach((row, down) => {
    let across = 0;
    for (const cell of cellsOf(row).filter(isShown)) {
      while (grid[down][across]) across++;
      for (const covered of grid.slice(down, down + (cell.rowSpan || 1))) {
        for (let step = 0; step < (cell.colSpan || 1); step++) covered[across + step] = cell;
      }
    }
  });
  return grid.map((row) => Array.from(row));
}

function readTable(element) {
  const grid = gridOf(rowsOf(element.matches(TABLES) ? element : element.querySelector(TABLES) ?? element).slice(0, MAX_ROWS + 1));
  const spansAll = (row) => row.length > 1 && new Set(row).size === 1; // a group's title, or "No results"
  const rows = grid.filter((row) => row.length && !spansAll(row));
  const isHead = (row) => row.every((cell) => !cell || isHeading(cell) || !tidy(cell.innerText)) && row.some((cell) => cell && isHeading(cell));
  const bodyStarts = rows.findIndex((row) => !isHead(row));
  const heads = rows.slice(0, bodyStarts < 0 ? rows.length : bodyStarts);
  const names = [];
  for (let column = 0; column < Math.max(0, ...rows.map((row) => row.length)); column++) {
    const name = tidy([...new Set(heads.map((row) => row[column]))].map((cell) => cell?.innerText).join(" "));
    if (name || !heads.length) names[column] = !name ? `column ${column + 1}` : names.includes(name) ? `${name} ${column + 1}` : name;
  }
  const records = rows.filter((row) => !isHead(row)).map((row) => names.flatMap((name, column) => [[name, row[column] ? tidy(textOf(row[column])) : ""]]));
  return records.filter((pairs) => pairs.some(([, text]) => text)).map(Object.fromEntries);
}

// Finds a step's element and does what needs no real mouse or keyboard. The answer says what is left to do.
function prepare(action, label, selector, value) {
  if (action === "option") {
    const options = named(shown("[role=option]"), value, namesOf);
    const found = clickFirst(options.length ? options : withText(value));
    return found.problem ? { problem: "no option" } : found;
  }
  const found = label || selector || action === "read_table" ? candidates(action, label, selector) : null;
  if (found?.length === 0) return { problem: "missing" };
  switch (action) {
    case "click": return clickFirst(found);
    case "fill": return fill(found, value);
    case "choose": return choose(found, value);
    case "press": found?.[0].focus(); return {};
    case "read_table": return { data: readTable(found[0]) };
    case "read_text": return { data: (found ? (selector ? found : found.slice(0, 1)).map(textOf).join("\n") : pageText().trim()).slice(0, MAX_TEXT) };
    case "wait": return plain(found ? found.map(textOf).join(" ") : pageText()).includes(plain(value)) ? {} : { problem: "missing" };
  }
}

function content(selectors, wantsText) {
  const isThere = (selector) => {
    try {
      // A field counts only if it can be seen: many pages keep a hidden sign-in form at all times.
      return [...document.querySelectorAll(selector)].some((each) => !each.matches("input:not([type=hidden])") || isShown(each));
    } catch {
      return false;
    }
  };
  return [document.title, wantsText ? pageText() : "", selectors.filter(isThere)];
}

const visibleText = () => [pageText(), ...shown("input:not([type=password]),textarea").map((field) => field.value)].join("\n");
const nextTask = () => new Promise((resolve) => setTimeout(resolve));
const readStorage = () => Object.entries(localStorage).map(([name, value]) => ({ name, value }));
const writeStorage = (items) => items.forEach(({ name, value }) => localStorage.setItem(name, value));
