"""Remakes the pictures in docs/, at phone width, from the real bot in a simulated server.

    .venv/bin/python scripts/screenshots.py [FOLDER]

With FOLDER, every screen is also saved there on its own. Needs `chromium` and an emoji font.
"""

import asyncio
import itertools
import shutil
import sys
import tempfile
from functools import partialmethod
from pathlib import Path

from PIL import Image
from playwright.async_api import Browser, BrowserType

from bot.cli.simulator import simulated_server
from bot.core import chance

DOCS = Path(__file__).parents[1] / "docs"
PICTURES = {"games.png": ["round", "hand"], "coach.png": ["review", "stats"]}


def board(channel, viewer=None):
    return next(message for message in reversed(channel.history(viewer=viewer)) if message.embeds)


async def shoot(folder):
    async with simulated_server() as (env, room, members, (user, *_)):
        ann, bob, cy = members

        async def snap(name, message, viewer=ann, channel=room):
            async with env.preview(channel, viewers=[viewer], width=390, height=1000) as page:
                await page.screenshot(folder / f"{name}.png", viewer=viewer, target=message, allow_incomplete=True)

        async def play_dice(snap_at=None):
            while "Round" in (embed := board(room).embeds[0]).title:
                member = next(m for m in members if f"**{m.name}** · ⏳" in embed.description)
                total = int(embed.description.split(f"**{member.name}** · ⏳")[1].split("**")[1])
                if member is ann and f"Round {snap_at} " in embed.title:
                    await snap("round", board(room))
                    await snap("hint", (await ann.slash(room, "hint")).response)
                await env.advance_time(1)
                await member.click(board(room), label="Roll" if total < 18 else "Stand")

        async def play_hands(rounds, snap_at=None):
            await env.advance_time(1)
            await user.send_dm(f"blackjack {rounds}")
            while "Hit or stay" in (embed := board(user.dm_channel).embeds[0]).description:
                if f"hand {snap_at} of" in embed.title and "You had" in embed.description:
                    await snap("hand", board(user.dm_channel), user, user.dm_channel)
                total = int(embed.description.split("**\n**Hit or stay")[0].rpartition("**")[2])
                await env.advance_time(1)
                await user.click(board(user.dm_channel), label="Hit" if total < 15 else "Stay")

        for game in range(12):
            await ann.slash(room, "dice new", computers=1)
            await bob.click(board(room), label="Join")
            await cy.click(board(room), label="Join")
            if not game:
                await snap("lobby", board(room))
            await ann.click(board(room), label="Start")
            await play_dice(snap_at=None if game else 5)
        await snap("result", board(room))
        await snap("dice-review", (await ann.slash(room, "review")).response)
        await play_hands(25)
        await play_hands(4, snap_at=3)
        await snap("sitting", board(user.dm_channel), user, user.dm_channel)
        for command in ("review", "stats", "leaderboard", "help", "settings", "mydata delete"):
            await snap(command, (await ann.slash(room, command)).response)
        solo = (await ann.slash(room, "dice solo")).response
        await ann.click(solo, label="Roll")
        await snap("solo", solo)


async def wrapping_context(browser, new_context=Browser.new_context, **options):
    """The simulator lets a hash run out of its card at this width."""
    context = await new_context(browser, **options)
    await context.add_init_script("addEventListener('load', () => { document.body.style.overflowWrap = 'anywhere' })")
    return context


def side_by_side(files, target):
    shots = [Image.open(file) for file in files]
    size = sum(shot.width for shot in shots), max(shot.height for shot in shots)
    sheet = Image.new("RGB", size, shots[0].convert("RGB").getpixel((1, 1)))
    for shot, left in zip(shots, itertools.accumulate((shot.width for shot in shots), initial=0), strict=False):
        sheet.paste(shot, (left, 0))
    sheet.save(target, optimize=True)


if __name__ == "__main__":
    seeds = (chance.seed_hash(str(n))[:32] for n in itertools.count(3))
    chance.new_seed = lambda: next(seeds)  # The same games every time.
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    BrowserType.launch = partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"), args=quiet)
    Browser.new_context = wrapping_context
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch)
        folder.mkdir(exist_ok=True)
        asyncio.run(shoot(folder))
        for name, screens in PICTURES.items():
            side_by_side([folder / f"{screen}.png" for screen in screens], DOCS / name)
