"""The figures system by system, and which foreign collection leaks into which."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.utils.translation import gettext as _

from apps.evals.models import Run
from apps.evals.wording import tone_of
from remit.policy.compiled import Policy
from remit.scoring.metrics import HEADLINE, METRICS

SHOWN_AT_FIRST = 10
_MOST_LEAKS = 8


class Cell(NamedTuple):
    text: str
    tone: str
    url: str


class Row(NamedTuple):
    name: str
    cases: int
    url: str
    cells: list[Cell]

    @property
    def misses(self) -> int:
        return sum(cell.tone == "bad" for cell in self.cells)


def systems(run: Run, policy: Policy, targets: Mapping[str, float]) -> dict[str, Any]:
    """Those that miss most targets come first."""
    page, rows = run.get_absolute_url(), []
    for system, figures in run.systems.items():
        url = f"{page}?{urlencode({'system': system})}"
        cells = [
            Cell(METRICS[key].show(figures[key]), tone_of(key, figures[key], targets), f"{url}&metric={key}#cases")
            for key in HEADLINE
        ]
        rows.append(Row(_name(policy, system), figures["cases"], f"{url}#cases", cells))
    rows.sort(key=lambda row: (-row.misses, row.name))
    return {
        "labels": [METRICS[key].label for key in HEADLINE],
        "first": rows[:SHOWN_AT_FIRST],
        "rest": rows[SHOWN_AT_FIRST:],
        "missing": sum(bool(row.misses) for row in rows),
        "untested": sum(key not in run.systems for key in policy.systems),
    }


def leaks(run: Run, policy: Policy) -> list[dict[str, Any]]:
    page = run.get_absolute_url()
    return [
        {
            **leak,
            "into": _name(policy, leak["system"]),
            "width": f"{leak['passages'] / run.leaks[0]['passages']:.0%}",
            "url": f"{page}?{urlencode({'system': leak['system'], 'leak': leak['collection']})}#cases",
        }
        for leak in run.leaks[:_MOST_LEAKS]
    ]


def _name(policy: Policy, key: str) -> str:
    system = policy.systems.get(key)
    return (system and system.display_name) or key or _("No system")
