"""How a result is shown: the choices that change its page and none of its tables."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from helpers.core.errors import InputError


@dataclass(frozen=True, kw_only=True)
class PageOptions:
    """Options of the explorer.

    Parameters
    ----------
    display_timezone : str, default "UTC"
        The IANA zone in which the page first shows times, such as "Europe/Paris". Its reader can choose another.
    pseudonyms : bool, default False
        Replace authors, mentions, links and post ids in the page. The tables keep them.
    """

    display_timezone: str = "UTC"
    pseudonyms: bool = False

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.display_timezone)
        except (KeyError, OSError, TypeError, ValueError) as error:
            zone = self.display_timezone
            raise InputError(f"there is no time zone {zone!r} to display: give a name like Europe/Paris") from error


DEFAULT_OPTIONS = PageOptions()
