"""Key presses, such as "Enter" or "Control+s"."""

from remit.agent.browser.tab import Tab
from remit.capabilities.outcome import ErrorCode, Failure
from remit.language import gettext as _

_MODIFIERS = {"alt": 1, "control": 2, "ctrl": 2, "meta": 4, "shift": 8}
_CODES = {
    **{"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "Space": 32, "PageUp": 33, "PageDown": 34, "End": 35},
    **{"Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46},
    **{f"F{number}": 111 + number for number in range(1, 13)},
}
_NAMES = {name.lower(): name for name in _CODES}
_TYPED = {"Enter": "\r", "Space": " "}


async def press(tab: Tab, keys: str) -> None:
    *held, last = keys.split("+")
    key = _NAMES.get(last.lower(), last)
    if (key not in _CODES and len(key) != 1) or any(name.lower() not in _MODIFIERS for name in held):
        message = _('"{key}" is not a key. Use a character, or one of: {names}.')
        raise Failure(ErrorCode.INVALID_PARAM, message.format(key=keys, names=", ".join(_CODES)))
    modifiers = sum({_MODIFIERS[name.lower()] for name in held})
    text = "" if modifiers & ~_MODIFIERS["shift"] else _TYPED.get(key, "" if key in _CODES else key)
    code = _CODES.get(key) or (ord(key.upper()) if key.isascii() and key.isalnum() else 0)
    event = {"key": " " if key == "Space" else key, "windowsVirtualKeyCode": code, "modifiers": modifiers}
    await tab.send("Input.dispatchKeyEvent", type="keyDown" if text else "rawKeyDown", text=text, **event)
    await tab.send("Input.dispatchKeyEvent", type="keyUp", **event)
