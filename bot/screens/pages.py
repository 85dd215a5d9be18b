"""Help, and a server's settings."""

import msgspec

from bot.core.game import Settings
from bot.core.language import Translator, later
from bot.core.screen import Heading, Screen, Text, lines
from bot.core.view import House
from bot.games import GAMES, blackjack, dice
from bot.games.dice.rules import Order

ORDERS = {Order.FREE: later("free"), Order.SEATS: later("seats")}


def guide(in_force: Settings, privacy_url: str, say: Translator) -> Screen:
    paragraphs = [game.presenter.guide(game.rules_in(in_force), say) for game in GAMES.values()]
    commands = say(
        "**In a game**, tap a button or use\n`/roll` `/stand` `/hit` `/stay` `/hint` `/board` `/quit`\n"
        "**Afterwards**\n`/review` `/stats` `/leaderboard`"
    )
    proof = say(
        "The hash under a board fixes its draws in advance; `/review` checks them. "
        "`/settings` is for the server, `/mydata` for your data."
    )
    privacy = say("[Privacy](<{url}>)", url=privacy_url) if privacy_url else say("For the privacy policy, ask my host.")
    games = [Text(paragraph) for paragraph in paragraphs if paragraph]
    return Screen([Heading(say("How to play")), *games, Text(commands), Text(f"{proof} {privacy}")])


def settings(in_force: Settings, say: Translator) -> Screen:
    """One line for each option of `/settings`."""
    house = msgspec.convert(in_force, House)
    of_dice, of_cards = dice.COMPETITION.rules_in(in_force), blackjack.BLACKJACK.rules_in(in_force)
    current = lines(
        say("Goal: **{goal}**", goal=of_dice.goal),
        say("Order: **{order}**", order=say(ORDERS[of_dice.order])),
        say.plural("Round time: **{number} second**", "Round time: **{number} seconds**", house.round_seconds),
        say("Dealer stands at: **{total}**", total=of_cards.dealer_stands),
        say("Hints in competitions: **on**") if house.hints else say("Hints in competitions: **off**"),
    )
    how = say("To change one, pick it as an option of `/settings`. Games under way keep their settings.")
    return Screen([Heading(say("⚙️ This server's settings")), current, Text(how)])
