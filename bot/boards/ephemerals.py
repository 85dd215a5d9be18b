"""Remembers each private table's newest ephemeral board. Only a short-lived token reaches one, so none is stored."""

from contextlib import suppress

from cachetools import TTLCache

from bot.boards import screens
from bot.games.view import AnyView
from bot.messaging.context import Context
from bot.messaging.reply import RequestFailed

TOKEN_LASTS = 14 * 60  # Seconds for which an interaction's answer can surely be edited.
MOST_PEOPLE = 2000  # The most people whose ephemeral boards are remembered.


class Ephemerals:
    """Remembers which interaction showed each ephemeral board, so that the board can later lose its buttons."""

    def __init__(self) -> None:
        # By person and then by table: the interaction whose answer is that board.
        self._shown_by: TTLCache[int, dict[int, Context]] = TTLCache(MOST_PEOPLE, TOKEN_LASTS)

    def remember(self, ctx: Context, view: AnyView) -> None:
        """Remembers that the answer to `ctx` is a table's newest ephemeral board, or forgets a table that has ended."""
        user_id = ctx.request.user_id
        theirs = {table_id: each for table_id, each in self._boards_of(user_id).items() if table_id != view.id}
        if view.open:
            theirs[view.id] = ctx
        self._shown_by[user_id] = theirs

    def has_one_in(self, user_id: int, channel_id: int) -> bool:
        """Says whether a person was lately shown an open table's ephemeral board in a channel."""
        return any(each.request.channel_id == channel_id for each in self._boards_of(user_id).values())

    def shown_by(self, user_id: int, table_id: int) -> Context | None:
        """Returns the interaction whose answer is a person's newest ephemeral board of a table, if it is remembered."""
        return self._boards_of(user_id).get(table_id)

    async def retire(self, ctx: Context, table_id: int, old: Context) -> None:
        """Forgets the ephemeral board that answered `old`, and takes its buttons off, now that `ctx` has a newer one.

        The message is left as it is if it is the one that `ctx` clicked, or can no longer be edited.
        """
        user_id = ctx.request.user_id
        if self.shown_by(user_id, table_id) is old:
            del self._boards_of(user_id)[table_id]
        if not old.responder:
            return
        is_the_clicked_message = old.responder.last_message == ctx.clicked
        token_has_expired = ctx.request.now - old.request.now >= TOKEN_LASTS
        if is_the_clicked_message or token_has_expired:
            return
        with suppress(RequestFailed):
            await old.responder.edit_last(screens.superseded(ctx.say))

    def _boards_of(self, user_id: int) -> dict[int, Context]:
        """Returns a person's ephemeral boards, as a map from each table's id to the interaction that showed it."""
        return self._shown_by.get(user_id, {})
