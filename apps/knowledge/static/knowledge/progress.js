// Redraws an upload's progress until it has finished.
const shown = document.getElementById("progress");

async function redraw() {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const latest = page.getElementById("progress");
  if (latest.textContent === shown.textContent) return; // redrawing would take the keyboard's focus away
  shown.dataset.status = latest.dataset.status;
  shown.replaceChildren(...latest.childNodes);
}

while (shown.dataset.status !== "done") {
  await new Promise((resolve) => setTimeout(resolve, 1000));
  await redraw().catch(console.warn);
}
