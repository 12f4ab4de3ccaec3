"""What routing may know of a page."""

from typing import NamedTuple

from remit.policy.schema import PageMarker


class PageContent(NamedTuple):
    title: str = ""
    text: str = ""
    selectors: frozenset[str] = frozenset()  # those that were asked about and found

    def shows(self, marker: PageMarker) -> bool:
        return (
            marker.title in self.title
            and marker.text in self.text
            and (not marker.selector or marker.selector in self.selectors)
        )
