// An action's effect may come after a short timer or a fade. "watch" goes before the action, and "wait" after it.
// "wait" answers whether it had anything to wait for.
async (phase) => {
  const LONGEST = 600, key = Symbol.for("remit.timers");
  if (phase === "watch") {
    if (window[key]) return;
    const { setTimeout: set, clearTimeout: clear } = window, due = new Map();
    const watching = {
      setTimeout(handler, delay, ...rest) {
        const id = set.call(window, handler, delay, ...rest);
        if (delay > 0 && delay < LONGEST) due.set(id, performance.now() + Number(delay));
        return id;
      },
      clearTimeout(id) {
        due.delete(id);
        clear.call(window, id);
      },
    };
    window[key] = { due, stop: () => Object.assign(window, { setTimeout: set, clearTimeout: clear }) };
    Object.assign(window, watching);
    return;
  }
  const timers = window[key], end = performance.now() + LONGEST;
  const isFading = (each) => each.playState === "running" && each.effect?.getComputedTiming().endTime < LONGEST &&
    each.effect.getKeyframes().some((frame) => ["opacity", "visibility", "height", "transform"].some((name) => name in frame));
  const isPending = () => [...(timers?.due.values() ?? [])].some((time) => time + 5 > performance.now()) ||
    document.getAnimations().some(isFading);
  const waited = isPending();
  while (isPending() && performance.now() < end) await new Promise((resolve) => setTimeout(resolve, 0));
  timers?.stop();
  delete window[key];
  return waited;
}
