"""What outlives an assembly: the person's requests and what was observed, and nothing of its tools or passages."""

import re
from collections import Counter
from dataclasses import dataclass, field

from remit.agent.deciding import Turn
from remit.agent.navigator.replies import Call
from remit.agent.navigator.results import KEPT_CHARACTERS, Result, clip
from remit.agent.ports import GaveUp
from remit.language import gettext as _
from remit.policy.assembly import Assembly
from remit.policy.schema import BROWSER_CORE

MOST_REPEATS = 6  # browser-use warns the model at five
_MOST_EXCHANGES = 8
_MOST_OBSERVED = 12_000
_ELEMENT = re.compile(r"^[^\[\n<]*\[\d+\]<.*?(?: value=(.*?))?(?: [\w-]+=.*)? />.*$", re.MULTILINE)
_PLAIN_WORD = re.compile("[A-Za-z][a-z]*")
_INDEX = re.compile(r"\*?\[\d+\]")
# Twice, because Chinese text puts no space around a key in Latin letters.
_WORDS = [re.compile(r"\w[\w.-]*\w", flags) for flags in (re.ASCII, re.UNICODE)]


@dataclass
class Journal:
    turn: Turn
    lines: list[str] = field(default_factory=list)
    page: str = ""  # the last one shown, as its list of elements
    _seen: Counter[int] = field(default_factory=Counter)

    def note(self, calls: list[Call], results: list[Result]) -> None:
        """Raises GaveUp when the same actions keep giving the same results on the same page."""
        self.lines += [result.observed for result in results if result.observed]
        if all(call.name == "wait" for call in calls):
            return
        step = hash(_INDEX.sub("", "\n".join([self.page, *(result.text for result in results)])))
        self._seen[step] += 1
        if self._seen[step] >= MOST_REPEATS:
            message = _("Stopped because the model repeated the same step {count} times, to no effect.")
            raise GaveUp(message.format(count=MOST_REPEATS))

    def leave_page(self) -> None:
        if words := " | ".join(filter(None, map(str.strip, _ELEMENT.sub(r"\1", self.page).splitlines()))):
            self.lines.append(f"The page showed: {clip(words, KEPT_CHARACTERS)}")
        self.page = ""

    def observed(self) -> str:
        return "\n".join(self.lines)[-_MOST_OBSERVED:]

    def recall(self, assembly: Assembly) -> str:
        """Earlier requests, and this one's work in earlier assemblies."""
        exchanges = self.turn.memory.exchanges[-_MOST_EXCHANGES:]
        parts = []
        for exchange in exchanges:
            # An answer may quote passages, so it is kept only in the system that they belong to.
            answer = exchange.get("answer", "") if exchange.get("system") == assembly.system else ""
            observed = exchange.get("observed", "")[-KEPT_CHARACTERS * (2 if exchange is exchanges[-1] else 1) :]
            told = {"Request": exchange.get("request", ""), "Observed": observed, "Answer": answer}
            said = "\n".join(f"{name}: {clip(text, 2 * KEPT_CHARACTERS)}" for name, text in told.items() if text)
            parts.append(f"<earlier_request>\n{said}\n</earlier_request>")
        if self.lines:
            parts.append(f"<already_done>\n{self.observed()}\n</already_done>")
        return self.without_other_tools("\n".join(parts), assembly)

    def without_other_tools(self, text: str, assembly: Assembly) -> str:
        """Takes out the keys of controllers and workflows that this assembly does not hold."""
        policy = self.turn.policy

        def is_withheld(word: str) -> bool:
            if _PLAIN_WORD.fullmatch(word):
                return False  # such as "export": taking it out would garble requests and data
            known = word in policy.controllers or word in policy.config.workflows
            return known and not (word in assembly.controllers or word in assembly.workflows or word == BROWSER_CORE)

        for words in _WORDS:
            text = words.sub(
                lambda word: "(a tool that is not offered here)" if is_withheld(word[0]) else word[0], text
            )
        return text
