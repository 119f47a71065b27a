"""What each key does, and the last line of the screen, which says so."""

from rich.text import Text

from streamseg.engine.pacing import Command, Transport
from streamseg.views.terminal.dashboard.board import Board

KEYS: dict[str, Command] = {
    " ": "pause",
    "n": "step",
    "b": "block",
    "+": "faster",
    "=": "faster",
    "-": "slower",
}


class Controls:
    """A board under a line of keys, or else a page of the guide, behind which the run waits."""

    def __init__(self, board: Board, transport: Transport, has_keys: bool) -> None:
        self._board, self._transport, self._has_keys = board, transport, has_keys
        self._page: int | None = None

    def press(self, key: str) -> None:
        if key == "?":
            self._turn_to(0 if self._page is None else self._page + 1)
        elif self._page is not None:
            self._turn_to(None)
        elif command := KEYS.get(key.lower()):
            self._transport.send(command)
        else:
            return
        self._board.position.forget_pace()

    def draw(self, width: int, height: int) -> list[Text]:
        """At most `height` lines of at most `width` cells."""
        if self._page is not None:
            from streamseg.views.terminal.dashboard.guide import guide_pages  # seldom needed

            pages = guide_pages(self._board.header, width, max(height - 1, 1))
            if self._page >= len(pages):
                self._turn_to(None)
        if self._page is None:
            lines = [*self._board.draw(width, height - 1), self._footer()]
        else:
            keys = {"?": "next page"} if self._page + 1 < len(pages) else {}
            status = f"help, page {self._page + 1} of {len(pages)}"
            lines = [*pages[self._page], _keys_line(status, keys | {"space": "back to the run"})]
        for line in lines:
            line.truncate(width, overflow="ellipsis")
        return lines[-height:]

    def _turn_to(self, page: int | None) -> None:
        self._page, self._transport.held = page, page is not None

    def _footer(self) -> Text:
        speed, paused = self._transport.speed, self._transport.paused
        status = "paused, " * paused + (f"{speed:g}x" if speed else "full speed")
        keys = {"?": "help", "space": "go on" if paused else "pause", "n": "next", "b": "block"}
        keys = keys | {"+/-": "speed"} if self._has_keys else {}
        return _keys_line(status, keys | {"ctrl-c": "quit"})


def _keys_line(status: str, keys: dict[str, str]) -> Text:
    pieces = (Text.assemble((key, "bold"), f" {effect}") for key, effect in keys.items())
    return Text("  ").join([Text(status, "reverse"), *pieces])
