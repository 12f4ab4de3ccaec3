"""Cuts from Chromium's trees what browser-use would process and then leave out of the prompt.

browser-use shows a model what lies within 1,000 pixels of the viewport, up to 40,000 characters, but it builds
objects for the whole page first. On a long table that is nearly all of a step's time.
"""

from collections.abc import Iterator
from typing import Any

Node = dict[str, Any]
MARGIN = 1000
SHOWN_CHARACTERS = 40_000
PADDING = "\u200b\u2063"  # invisible, and in no real page
_SCREEN = (1920, 1080)
_ELEMENT, _TEXT = 1, 3
_CONTROLS = frozenset({"A", "BUTTON", "INPUT", "SELECT", "TEXTAREA"})
_SHORTEST_CONTROL = len("[1]<a />\n")


def trim(root: Node, snapshot: dict[str, Any]) -> list[int]:
    """Edits both trees in place, and returns the backend ids of the elements that remain."""
    document = snapshot["documents"][0]
    _drop_distant(root, _nearness(document, snapshot["strings"]))
    kept = list(_walk(root))
    for node in kept:
        # browser-use hides text of one character, such as a quantity of 3 or the word 是.
        if node["nodeType"] == _TEXT and len(node["nodeValue"].strip()) == 1:
            node["nodeValue"] = node["nodeValue"].strip() + PADDING
    # It indexes the snapshot by backend id, so the dropped nodes become one entry that nothing looks up.
    ids = {node["backendNodeId"] for node in kept}
    nodes = document["nodes"]
    nodes["backendNodeId"] = [backend_id if backend_id in ids else 0 for backend_id in nodes["backendNodeId"]]
    return [node["backendNodeId"] for node in kept if node["nodeType"] == _ELEMENT]


def _nearness(document: dict[str, Any], strings: list[str]) -> dict[int, bool]:
    """For each node that has a box, whether it may reach the prompt."""
    nodes, layout = document["nodes"], document["layout"]
    names = [strings[nodes["nodeName"][index]] for index in layout["nodeIndex"]]
    if "HTML" not in names:
        return {}
    page = names.index("HTML")
    viewport, scrolled = layout["clientRects"][page], layout["scrollRects"][page]
    # Remit's window is small, for quick screenshots. A model is shown as much as a large one would hold.
    viewport[2:] = max(viewport[2], min(scrolled[2], 2 * _SCREEN[0])), max(viewport[3], _SCREEN[1])
    top = scrolled[1] - MARGIN
    bottom = top + viewport[3] + 2 * MARGIN
    bottom = min(bottom, _where_the_prompt_is_full(layout, names, strings, top, bottom) + MARGIN)
    near: dict[int, bool] = {}
    for index, (_, y, _, height) in zip(layout["nodeIndex"], layout["bounds"], strict=True):
        near.setdefault(nodes["backendNodeId"][index], y <= bottom and y + height >= top)
    return near


def _where_the_prompt_is_full(
    layout: dict[str, Any], names: list[str], strings: list[str], top: float, bottom: float
) -> float:
    """A page with no doctype counts as one tall viewport, so only the length limit ends it."""
    room, lowest = SHOWN_CHARACTERS, top
    for name, text, (_, y, _, _) in zip(names, layout["text"], layout["bounds"], strict=True):
        if top <= y <= bottom:
            shown = strings[text].strip() if name == "#text" and text >= 0 else ""
            room -= len(shown) + 1 if shown else _SHORTEST_CONTROL * (name in _CONTROLS)
            lowest = max(lowest, y)
            if room < 0:
                return float(lowest)
    return bottom


def _drop_distant(node: Node, near: dict[int, bool]) -> bool | None:
    """True if anything in this subtree is near, False if all of it is distant, and None if it has no box at all."""
    if node["nodeName"] in ("IFRAME", "FRAME"):
        return True
    found = {near.get(node["backendNodeId"]), _is_always_shown(node) or None}
    for branch in ("children", "shadowRoots"):
        if children := node.get(branch):
            verdicts = [_drop_distant(child, near) for child in children]
            node[branch] = [child for child, verdict in zip(children, verdicts, strict=True) if verdict is not False]
            found.update(verdicts)
    return True if True in found else False if False in found else None


def _is_always_shown(node: Node) -> bool:
    return bool(node.get("isScrollable")) or (node["nodeName"] == "INPUT" and "file" in node["attributes"])


def _walk(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += node.get("children", ())
        pending += node.get("shadowRoots", ())
        if "contentDocument" in node:
            pending.append(node["contentDocument"])
