// Loads the page again once the work that it is waiting for has moved on, unless the reader is using it.
const { url, pulse } = document.currentScript.dataset;

async function check() {
  const busy = document.hidden || document.querySelector(".ev details[open]") || String(getSelection());
  const answer = busy ? null : await fetch(url).then((response) => response.json()).catch(() => null);
  if (answer && answer.pulse !== pulse) location.reload();
  else setTimeout(check, 2000);
}

setTimeout(check, 2000);
