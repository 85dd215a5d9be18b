"""The actions on a person's own data: all of it in a file, or none of it anywhere."""

import asyncio
from contextlib import suppress

from bot import export
from bot.chat.call import Call, now
from bot.chat.client import Dicejack
from bot.chat.wire import Failure
from bot.clicks import Verdict
from bot.play import forgetting
from bot.results import champions
from bot.screen import plain
from bot.screens import replies
from bot.tables import blocks

LARGEST_FILE = 10 << 20


async def send_export(call: Call, bot: Dicejack, upload_limit: int) -> None:
    if not call.can_attach:
        return await call.tell(replies.CANNOT_ATTACH)
    await call.acknowledge()  # An upload may take longer than Discord waits for a first answer.
    async with bot.personal_data.turn(call.request.user_id), export.of(bot.db, call.request.user_id, now()) as document:
        packing = await asyncio.to_thread(document.packing, min(upload_limit, LARGEST_FILE))
        files = document.files(packing)
        for number in range(1, packing.files + 1):
            data = await asyncio.to_thread(files.__next__)
            await call.answer(replies.export(data, number, packing.files, packing.compressed, call.say))
            del data  # So that two files are never in memory at once.


async def ask_before_forgetting(call: Call, bot: Dicejack) -> None:
    await call.answer(replies.are_you_sure(Verdict.FORGET, call.request.user_id, call.say))


async def forget(call: Call, bot: Dicejack) -> None:
    user_id = call.request.user_id
    roles = await bot.db.read(champions.roles_of, user_id)
    for table_id in await bot.db.write(forgetting.begin, user_id, now()):
        bot.boards.tend(table_id)
    bot.readers.forget(user_id)
    for guild_id, role_id in roles:  # Later, the bot would no longer know whom to take it from.
        with suppress(Failure):
            await bot.herald.change_role("DELETE", guild_id, user_id, role_id)
    await finish_forgetting(bot, user_id)
    told = [replies.FORGOTTEN, *([replies.STILL_BLOCKED] if await bot.db.read(blocks.servers_of, user_id) else [])]
    await call.answer_in_place(plain(" ".join(map(call.say, told))))


async def finish_forgetting(bot: Dicejack, user_id: int) -> None:
    async with bot.personal_data.turn(user_id):
        await forgetting.finish(bot.db, user_id, now())
