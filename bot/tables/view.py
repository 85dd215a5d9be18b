"""Defines what screens may know of a table: a game's `View`, and the part of the table's mode that draws."""

from typing import Any, ClassVar

from msgspec import Struct

from bot.db.transaction import Transaction
from bot.games import GAMES
from bot.games.view import AnyView, Phase, View
from bot.i18n import Translator
from bot.results.members import Members
from bot.screen import Block, Button, Screen
from bot.tables import screens


class PublicMode(Struct, tag_field="type"):
    """Holds the methods of a `Mode` that draw. None of them changes anything, or sees a table's secrets."""

    is_challenge: ClassVar[bool] = False  # Its lobby is for one invited person, who is pinged. Nobody else can join.

    @property
    def slot(self) -> str:
        """Returns a name that lets a private table stay open beside the person's others, or "" if it cannot.

        A person has at most one open private table for each slot of each game, and one in all that has no slot.
        """
        return ""

    def slot_in(self, kind: str) -> str:
        """Returns the slot as it is stored, which is with the kind of game, as in "daily 2027-01-15"."""
        return f"{kind} {self.slot}" if self.slot else ""

    def board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        """Returns the table's board in any phase. `typing` says whether players can type their moves there."""
        if view.phase is Phase.LOBBY:
            return screens.lobby(view, *GAMES[view.kind].invitation(view.rules, say), say, typing)
        if view.put_aside and view.open:
            return screens.put_aside(view, say)
        if view.phase in screens.CLOSED:
            return screens.closed(view, self.why_closed(view, say), say)
        board = self.game_board(view, say, typing)
        has_a_hint = view.private and view.phase is Phase.PLAYING and view.players[0].hinted
        return screens.with_hint(board, view, say) if has_a_hint else board

    def game_board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        """Returns the board of a game in play, or played to its end. By default that is the game's own."""
        return GAMES[view.kind].board(view, say, typing)

    def server_on_board(self, view: AnyView) -> int | None:
        """Returns the id of a server whose other people the board names, or None. It must define `about_the_server`."""
        return None

    def about_the_server(
        self, tx: Transaction, members: Members, view: AnyView, now: float, say: Translator
    ) -> list[str]:
        """Returns the lines for the view's field of this name. They are read for each draw, and never stored."""
        raise NotImplementedError

    def why_closed(self, view: AnyView, say: Translator) -> str:
        """Returns the sentence that says why a table closed before its end."""
        return screens.why_closed(view, say)

    def why_options_went_unused(self, view: AnyView, say: Translator) -> str:
        """Returns the note for someone who asked for a new game with options, and was shown this open one."""
        return say("This game is still open, so I didn't use your options. Finish it, then ask again.")

    def rules(self, view: AnyView, say: Translator) -> list[Block]:
        """Returns the mode's own rules, which go under the game's behind the Rules button."""
        return []

    def details(self, view: AnyView, user_id: int, say: Translator) -> list[Block]:
        """Returns where one person stands over the table's games, for when they tap Standings."""
        return []

    @property
    def can_be_shared(self) -> bool:
        """Says whether the table's result can be shared once it has closed. If so, it must define `text_to_share`."""
        return False

    def text_to_share(self, view: AnyView, say: Translator) -> str:
        """Returns the table's result as text, to post in a channel or to copy."""
        raise NotImplementedError

    def buttons_to_share(self, view: AnyView, guild_id: int | None, say: Translator) -> list[Button]:
        """Returns the buttons for a result that is posted in this server, by which others can play too."""
        return []


class TableView(View[Any, Any], kw_only=True):
    """Holds a table's view together with its mode, which is all that is needed to draw its board."""

    mode: PublicMode
