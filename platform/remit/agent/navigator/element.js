// Names an element for the trace, in the two ways that a declared browser step can find it again.
function () {
  const root = this.getRootNode();
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  const isUnique = (selector) => root.querySelectorAll(selector).length === 1;

  function nameOf(element) {
    const named = ["name", "data-testid"].filter((name) => element.hasAttribute(name))
      .map((name) => `${element.localName}[${name}="${CSS.escape(element.getAttribute(name))}"]`);
    return [element.id && `#${CSS.escape(element.id)}`, ...named].filter(Boolean).find(isUnique);
  }

  function pathOf(element) {
    const parent = element.parentElement;
    if (!parent) return element.localName;
    const twins = [...parent.children].filter((each) => each.localName === element.localName);
    const place = twins.length > 1 ? `:nth-of-type(${twins.indexOf(element) + 1})` : "";
    return nameOf(element) ?? `${pathOf(parent)} > ${CSS.escape(element.localName)}${place}`;
  }

  const label = this.labels?.[0]?.cloneNode(true);
  label?.querySelectorAll("select,textarea").forEach((field) => field.remove());
  const isButton = this.matches("input[type=submit],input[type=button],input[type=reset]");
  const own = isButton ? this.value : this.matches("input,select,textarea,[contenteditable]") ? "" : this.innerText;
  const names = [label?.textContent, own, ...["aria-label", "placeholder", "title"].map((name) => this.getAttribute(name))];
  return { tag: this.localName, label: names.map(tidy).find((name) => name && name.length <= 200) ?? "", selector: pathOf(this) };
}
