// Some applications show a formatted field and swap in a plain one on focus. Typing must replace that one's text.
function () {
  this.focus();
  const active = this.getRootNode().activeElement;
  if (active !== this && active?.matches("input,textarea") && !this.checkVisibility()) active.value = "";
}
