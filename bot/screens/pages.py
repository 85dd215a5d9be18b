"""Help, settings and personal data."""

import gzip
import json
from collections.abc import Callable
from typing import Any

from bot.play.table import House
from bot.screens.buttons import Click
from bot.screens.screen import Button, File, Screen

MOST_FILES = 5  # Where the bot is not a member, an interaction gets five follow-ups.


def guide(house: House, privacy_url: str) -> Screen:
    privacy = f"[Privacy](<{privacy_url}>)" if privacy_url else "For the privacy policy, ask my host."
    body = (
        "**🎲 Dice** · `/dice new` or `/dice solo`\n"
        f"Get closest to {house.goal} without passing it. Each round, **roll** or **stand**. "
        "Standing is for that round only: the game ends after a round in which nobody rolls. "
        "The highest total wins, and ties share the win.\n\n"
        "**🃏 Blackjack** · `/blackjack`\n"
        "Beat the dealer without passing 21: **hit** or **stay**. Cards are 1 to 11. "
        f"The dealer draws to {house.dealer_stands}, loses above 21 and wins ties.\n\n"
        "**In a game**, tap a button or use\n`/roll` `/stand` `/hit` `/stay` `/hint` `/board` `/quit`\n"
        "**Afterwards**\n`/review` `/stats` `/leaderboard`\n\n"
        "The hash under a board fixes its draws in advance; `/review` checks them. "
        f"`/settings` is for the server, `/mydata` for your data. {privacy}"
    )
    return Screen(title="How to play", body=body)


def settings(house: House) -> Screen:
    lines = [
        f"Goal: **{house.goal}**",
        f"Order: **{house.order}**",
        f"Round time: **{house.round_seconds} seconds**",
        f"Dealer stands at: **{house.dealer_stands}**",
        f"Hints in competitions: **{'on' if house.hints else 'off'}**",
        "",
        "To change one, pick it as an option of `/settings`. Games under way keep their settings.",
    ]
    return Screen(title="⚙️ This server's settings", body="\n".join(lines))


def confirm_deletion(user_id: int) -> Screen:
    return Screen(
        "This deletes your games, tallies and name from every server, and takes you out of any open game. "
        "It can't be undone. To keep a copy, use `/mydata export` first.",
        buttons=((Button("Confirm", Click("forget", user_id).id, style="danger"),),),
    )


def export(data: dict[str, Any], limit: int) -> list[Screen]:
    """One file if it fits; else several, compressed if they must be. Each can be verified on its own."""
    ending, parts = "json", _split(data, limit, bytes)
    if len(parts) > MOST_FILES:
        ending, parts = "json.gz", _split(data, limit, gzip.compress)
    if len(parts) == 1:
        return [Screen("Here is everything I store about you.", files=(File(f"dicejack-data.{ending}", parts[0]),))]
    return [
        Screen(f"Your data, part {n} of {len(parts)}.", files=(File(f"dicejack-data-{n}.{ending}", part),))
        for n, part in enumerate(parts, 1)
    ]


def _split(data: dict[str, Any], limit: int, pack: Callable[[bytes], bytes]) -> list[bytes]:
    lists = {key: value for key, value in data.items() if isinstance(value, list)}
    # Joined from pieces: one call on a huge export would hold up every other thread.
    whole = pack("".join(json.JSONEncoder().iterencode(data)).encode())
    longest = max(map(len, lists.values()))
    if len(whole) <= limit or longest < 2:
        return [whole]
    count = min(len(whole) // limit + 1, longest)
    shares = (
        {key: value[len(value) * n // count : len(value) * (n + 1) // count] for key, value in lists.items()}
        for n in range(count)
    )
    return [part for share in shares for part in _split(data | share | {"partial": True}, limit, pack)]
