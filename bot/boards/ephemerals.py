"""Where each private table's newest ephemeral board is. Only a short-lived token reaches one, so none is stored."""

from contextlib import suppress

from cachetools import TTLCache

from bot.boards import screens
from bot.games.view import AnyView
from bot.messaging.context import Context
from bot.messaging.reply import RequestFailed

TOKEN_LASTS = 14 * 60  # Seconds.
REMEMBERED = 2000  # People.


class Ephemerals:
    def __init__(self) -> None:
        # By person and then by table: the interaction whose answer is that board.
        self._shown_by: TTLCache[int, dict[int, Context]] = TTLCache(REMEMBERED, TOKEN_LASTS)

    def note(self, ctx: Context, view: AnyView) -> None:
        theirs = {table_id: each for table_id, each in self._theirs(ctx.request.user_id).items() if table_id != view.id}
        self._shown_by[ctx.request.user_id] = theirs | ({view.id: ctx} if view.open else {})

    def has_one_in(self, user_id: int, channel_id: int) -> bool:
        return any(each.request.channel_id == channel_id for each in self._theirs(user_id).values())

    def of(self, ctx: Context, table_id: int) -> Context | None:
        return self._theirs(ctx.request.user_id).get(table_id)

    async def retire(self, ctx: Context, table_id: int, old: Context) -> None:
        """Takes the buttons off a board, once a newer one is up."""
        if self.of(ctx, table_id) is old:
            del self._theirs(ctx.request.user_id)[table_id]
        if (
            old.responder
            and old.responder.last_message != ctx.clicked
            and ctx.request.now - old.request.now < TOKEN_LASTS
        ):
            with suppress(RequestFailed):
                await old.responder.edit_last(screens.superseded(ctx.say))

    def _theirs(self, user_id: int) -> dict[int, Context]:
        return self._shown_by.get(user_id, {})
