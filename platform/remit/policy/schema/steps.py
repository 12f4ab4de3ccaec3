"""Declared browser steps, which browser controllers and sign-in share."""

from typing import Literal, Self

from pydantic import Field, model_validator

from remit.language import gettext as _
from remit.policy.schema.base import Key, Spec, Text


class BrowserStep(Spec):
    """One thing to do in the page. An element is found by its visible `label` or by a CSS `selector`."""

    action: Literal["goto", "fill", "choose", "click", "press", "wait", "read_text", "read_table"]
    label: Text = ""
    selector: Text = ""
    value: Text = ""  # goto: a path or URL; fill, choose: the text; press: a key; wait: text. Takes {placeholders}
    save_as: Key | None = None  # the name of a read's result in the output
    timeout_ms: int = Field(default=5000, gt=0, le=600_000)

    @model_validator(mode="after")
    def _has_what_its_action_needs(self) -> Self:
        if self.action in ("fill", "choose", "click") and not (self.label or self.selector):
            raise ValueError(_("A {action} step needs a label or a selector.").format(action=self.action))
        if self.action in ("goto", "press") and not self.value:
            raise ValueError(_("A {action} step needs a value.").format(action=self.action))
        return self
