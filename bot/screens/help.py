"""`/help`: how to play, with the rest a tap away."""

from bot.core.clicks import HelpClick, Topic
from bot.core.game import Settings
from bot.core.language import Translator, later
from bot.core.screen import Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text
from bot.games import GAMES

TITLES = {Topic.PLAY: later("How to play"), Topic.COMMANDS: later("Commands"), Topic.TIPS: later("Tips")}
COMMANDS = (
    later(
        "**In a game**\n`/roll` `/stand` `/hit` `/stay` make a move\n"
        "`/hint` gives the odds\n`/board` shows it again\n`/quit` leaves it"
    ),
    later(
        "**Afterwards**\n`/review` goes through your last game\n"
        "`/stats` has your wins and losses\n`/leaderboard` ranks this server"
    ),
    later(
        "**Your data and your server**\n`/mydata export` sends you your data\n"
        "`/mydata delete` removes it\n`/settings` `/manage` are for admins"
    ),
)
TIPS = (
    later(
        "**Typing.** A move counts when it is your whole message, in any casing. Edits don't count, so send it again."
    ),
    later(
        "**Auto** plays dice for you: it rolls while you can't bust or are behind, and otherwise stands. "
        "If nobody else has a choice left, the game ends at once. Tap it again to take over."
    ),
    later("**Out of time?** You stand, and nobody waits for you until you tap or move again."),
    later(
        "**Fair play.** The code at the foot of a board fixes a game's draws before it starts. "
        "Proof has the details, and `/review` checks them."
    ),
)


def page(topic: Topic, in_force: Settings, privacy_url: str, say: Translator) -> Screen:
    blocks: list[Block] = [Heading(say(TITLES[topic]), large=True)]
    if topic is Topic.PLAY:
        guides = (game.guide(game.rules_in(in_force), say) for game in GAMES.values())
        paragraphs = [guide for guide in guides if guide]
    else:
        paragraphs = [say(paragraph) for paragraph in (COMMANDS if topic is Topic.COMMANDS else TIPS)]
    for paragraph in paragraphs:
        blocks += [Text(paragraph), Divider()]
    privacy = say("[Privacy](<{url}>)", url=privacy_url) if privacy_url else say("For the privacy policy, ask my host.")
    others = [Button(say(title), HelpClick(other).id) for other, title in TITLES.items() if other is not topic]
    return Screen([*blocks, SmallPrint(privacy), Row(others)])
