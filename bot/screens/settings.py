"""A server's settings."""

import msgspec

from bot.games import blackjack, dice
from bot.games.dice.rules import Order
from bot.games.game import Settings
from bot.games.view import TableOptions
from bot.i18n import AUTO, OWN_NAME, Translator, later, translator
from bot.screen import Block, Divider, Heading, Screen, SmallPrint, Text, lines

ORDERS = {Order.FREE: later("everyone at once"), Order.SEATS: later("one after another")}
MOST_BLOCKED = 50
ITS_OPENERS = later("that of whoever starts a game")


def settings(in_force: Settings, blocked: list[int], week: list[Block], say: Translator) -> Screen:
    """One line for each option of `/settings`."""
    house = msgspec.convert(in_force, TableOptions)
    of_dice, of_cards = dice.COMPETITION.rules_in(in_force), blackjack.BLACKJACK.rules_in(in_force)
    language = str(in_force.get("language", AUTO))
    current = lines(
        say("Total to aim for in dice: **{goal}**", goal=of_dice.goal),
        say("Players move: **{order}**", order=say(ORDERS[of_dice.order])),
        say.plural(
            "Time for a move: **{number} second**", "Time for a move: **{number} seconds**", house.round_seconds
        ),
        say("Blackjack dealer stops at: **{total}**", total=of_cards.dealer_stands),
        say("Hints in shared games: **on**") if house.hints else say("Hints in shared games: **off**"),
        say("Who starts a game: **whoever opened it**")
        if house.host_controls
        else say("Who starts a game: **any player**"),
        say(
            "Language: **{language}**",
            language=say(ITS_OPENERS) if language == AUTO else translator(language)(OWN_NAME),
        ),
    )
    how = say("Change one with an option of `/settings`. Open games and lobbies keep their old ones.")
    where = say("To keep me to one channel: Server Settings > Integrations > Dicejack.")
    names = " ".join(f"<@{user_id}>" for user_id in blocked[:MOST_BLOCKED])
    if len(blocked) > MOST_BLOCKED:
        names += " …"
    kept_out = [Text(say("Blocked: {names}", names=names))] if blocked else []
    if not house.host_controls:
        how += " " + say("Alone against computers, you always have 10 minutes a move.")
    return Screen(
        [
            Heading(say("⚙️ This server's settings")),
            current,
            *kept_out,
            SmallPrint(how),
            Divider(),
            *week,
            SmallPrint(where),
        ]
    )
