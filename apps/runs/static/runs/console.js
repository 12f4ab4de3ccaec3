// Keeps a console page current. The server renders everything; only the parts that changed are swapped in,
// so that what a person is typing or has unfolded stays as it is.

const BUSY_MS = 400;
const IDLE_MS = 3000;
const root = document.querySelector("[data-live]");

function swapIn(fresh) {
  const list = document.getElementById("chapters");
  for (const old of [...list.children]) {
    if (!fresh.getElementById(old.id)) old.remove();
  }
  for (const part of fresh.querySelectorAll("[data-part]")) {
    const old = document.getElementById(part.id);
    if (!old) list.append(part);
    else if (old.dataset.part !== part.dataset.part) old.replaceWith(part);
  }
  Object.assign(root.querySelector("[data-version]").dataset, fresh.querySelector("[data-version]").dataset);
}

function showLatest() {
  document.getElementById("follow-up")?.scrollIntoView({ block: "nearest" });
}

async function refresh() {
  const { version } = root.querySelector("[data-version]").dataset;
  const response = await fetch(`${root.dataset.live}?${new URLSearchParams({ version })}`);
  if (response.redirected) return location.reload(); // signed out
  if (!response.ok) throw new Error(response.statusText);
  if (response.status === 204) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const wasAtTheEnd = document.getElementById("follow-up")?.getBoundingClientRect().top < innerHeight;
  swapIn(fresh);
  if (wasAtTheEnd) showLatest();
}

async function follow() {
  const reached = await refresh().then(() => true, () => false);
  document.getElementById("offline")?.toggleAttribute("hidden", reached);
  const busy = root.querySelector("[data-version]").dataset.busy === "yes";
  setTimeout(follow, busy && reached && !document.hidden ? BUSY_MS : IDLE_MS);
}

// Enter sends and Shift+Enter makes a new line. An Enter that picks a word in an input method does neither.
document.addEventListener("keydown", (event) => {
  const sends = event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;
  if (sends && event.target.matches("[data-submit-on-enter]")) {
    event.preventDefault();
    event.target.form.querySelector("button").click();
  }
});

// A double click must not start a task twice.
document.addEventListener("submit", (event) => {
  if (event.target.ariaBusy) event.preventDefault();
  event.target.ariaBusy = "true";
});
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));

if (root) {
  showLatest();
  setTimeout(follow, BUSY_MS);
}
