"""A server's settings."""

import msgspec

from bot.core.game import Settings
from bot.core.language import AUTO, OWN_NAME, Translator, later, translator
from bot.core.screen import Heading, Screen, SmallPrint, Text, lines
from bot.core.view import House
from bot.games import blackjack, dice
from bot.games.dice.rules import Order

ORDERS = {Order.FREE: later("free"), Order.SEATS: later("seats")}
MOST_BLOCKED = 50
ITS_OPENERS = later("that of whoever opens a game")


def settings(in_force: Settings, blocked: list[int], say: Translator) -> Screen:
    """One line for each option of `/settings`."""
    house = msgspec.convert(in_force, House)
    of_dice, of_cards = dice.COMPETITION.rules_in(in_force), blackjack.BLACKJACK.rules_in(in_force)
    language = str(in_force.get("language", AUTO))
    current = lines(
        say("Goal: **{goal}**", goal=of_dice.goal),
        say("Order: **{order}**", order=say(ORDERS[of_dice.order])),
        say.plural("Round time: **{number} second**", "Round time: **{number} seconds**", house.round_seconds),
        say("Dealer stands at: **{total}**", total=of_cards.dealer_stands),
        say("Hints in competitions: **on**") if house.hints else say("Hints in competitions: **off**"),
        say("Host controls: **on**") if house.host_controls else say("Host controls: **off**"),
        say(
            "Language: **{language}**",
            language=say(ITS_OPENERS) if language == AUTO else translator(language)(OWN_NAME),
        ),
    )
    how = say("To change one, pick it as an option of `/settings`. Games under way keep their settings.")
    names = " ".join([f"<@{user_id}>" for user_id in blocked[:MOST_BLOCKED]] + ["…"] * (len(blocked) > MOST_BLOCKED))
    kept_out = [Text(say("Blocked: {names}", names=names))] if blocked else []
    return Screen([Heading(say("⚙️ This server's settings")), current, *kept_out, SmallPrint(how)])
