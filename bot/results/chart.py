"""The pictures under /stats. They bring their own background, so they read the same in light and dark themes."""

import io
import math
from collections import Counter
from itertools import accumulate
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from bot.games import GAMES
from bot.games.coach import WIN
from bot.games.dice.game import times_by_face
from bot.i18n import Translator
from bot.results.stats import Stats
from bot.screen import Picture

# Drawn at twice the size and scaled down, which smooths the lines. A phone shows it about 300 points wide.
WIDTH, PANEL, MARGIN = 1440, 640, 70
PAPER, INK, FAINT = "#1c2033", "#f4f5fa", "#a6accb"
BARS, WON, LOST = "#8c9bff", "#2da44e", "#a8323a"
TILES, ROW = 15, 290
FONT = Path(__file__).with_name("font") / "NotoSans-subset.ttf"  # Pillow's own has no Cyrillic, and few accents.


def latest_games(stats: Stats, say: Translator) -> Picture | None:
    """A row of tiles for each game, one for each result."""
    if not (runs := {kind: results[-TILES:] for kind, results in stats.recent.items() if results}):
        return None
    image = Image.new("RGB", (WIDTH, ROW * len(runs) + 140), PAPER)
    pen, alt = ImageDraw.Draw(image), []
    for number, (kind, run) in enumerate(runs.items()):
        top, won, game = number * ROW, sum(result.share > 0 for result in run), say(GAMES[kind].title)
        alt.append(say("{game}: won {won} of the last {games}", game=game, won=won, games=len(run)))
        _write(pen, MARGIN, top + 100, alt[-1], INK, 70)
        for place, result in enumerate(run):
            _tile(pen, MARGIN + place * (WIDTH - 2 * MARGIN) / TILES, top + 170, won=result.share > 0)
    for left, label, won in (MARGIN, say("won"), True), (520, say("lost"), False):
        _tile(pen, left, image.height - 130, won=won)
        _write(pen, left + 100, image.height - 90, label, FAINT, room=330)
    _write(pen, WIDTH - MARGIN, image.height - 90, say("newest last"), FAINT, at="rm", room=400)
    return _picture(image, "stats.png", ". ".join(alt))


def _tile(pen: ImageDraw.ImageDraw, x: float, y: float, *, won: bool) -> None:
    """It has a tick or a cross, for those who cannot tell its colours apart."""
    pen.rounded_rectangle((x, y, x + 78, y + 78), 14, WON if won else LOST)
    for stroke in [[(18, 42), (34, 58), (62, 22)]] if won else [[(22, 22), (56, 56)], [(56, 22), (22, 56)]]:
        pen.line([(x + across, y + down) for across, down in stroke], INK, 9, "curve")


def _picture(image: Image.Image, name: str, alt: str) -> Picture:
    image.reduce(2).save(png := io.BytesIO(), "PNG", compress_level=1)
    return Picture(name, png.getvalue(), alt)


def luck_and_dice(stats: Stats, say: Translator) -> Picture | None:
    leads = {
        kind: [0.0, *accumulate((result.share - result.expected) / WIN for result in results)]
        for kind, results in stats.recent.items()
    }
    faces = times_by_face(sum((Counter(tally.counts) for tally in stats.overall.values()), Counter[str]()))
    if not leads and not any(faces):
        return None
    image = Image.new("RGB", (WIDTH, PANEL * (bool(leads) + any(faces)) + MARGIN), PAPER)
    pen, alt = ImageDraw.Draw(image), []
    if leads:
        _results(pen, leads, say)
        alt += [
            say.plural(
                "{game}: {wins} wins against best play over {number} game.",
                "{game}: {wins} wins against best play over {number} games.",
                len(run) - 1,
                game=say(GAMES[kind].title),
                wins=say.number(run[-1], 1, signed=True),
            )
            for kind, run in leads.items()
        ]
    if any(faces):
        _faces(pen, faces, PANEL if leads else 0, say)
        times, even = ", ".join(map(str, faces)), say.number(sum(faces) / 6, 1)
        alt.append(say("Die faces 1 to 6 came up {times} times; even is {even} each.", times=times, even=even))
    return _picture(image, "details.png", " ".join(alt))


def _write(
    pen: ImageDraw.ImageDraw,
    x: float,
    y: float,
    text: str,
    colour: str,
    size: int = 54,
    at: str = "lm",
    room: float = WIDTH - 2 * MARGIN,
) -> None:
    """Smaller than `size` if a translation would not fit in `room`."""
    font = ImageFont.truetype(FONT, size)
    if (length := font.getlength(text)) > room:
        font = ImageFont.truetype(FONT, size * room / length)
    pen.text((x, y), text, colour, font, at)


def _dashes(pen: ImageDraw.ImageDraw, y: float, right: int, label: str) -> None:
    for x in range(MARGIN, right, 36):
        pen.line((x, y, x + 18, y), FAINT, 5)
    _write(pen, right + 30, y, label, FAINT, 50, room=WIDTH - right - 50)


def _results(pen: ImageDraw.ImageDraw, leads: dict[str, list[float]], say: Translator) -> None:
    _write(pen, MARGIN, 100, say("Your wins, compared with perfect play"), INK, 70)
    high, low = math.ceil(max(1, *map(max, leads.values()))), math.floor(min(-1, *map(min, leads.values())))
    top, bottom, right = 270, PANEL - 70, WIDTH - 290
    scale = (bottom - top) / (high - low)
    # Translators: The label of the chart's line for winning just as often as perfect play.
    _dashes(pen, top + high * scale, right, say("the same"))
    for y, mark in (top, high), (bottom, low):
        if abs(mark) * scale > 70:  # Or it would run into that label.
            _write(pen, right + 30, y, say.number(mark, 0, signed=True), FAINT, 50)
    for column, (kind, run) in enumerate(leads.items()):
        points = [(MARGIN + (right - MARGIN) * n / (len(run) - 1), top + (high - y) * scale) for n, y in enumerate(run)]
        game = GAMES[kind]
        pen.line(points, game.colour, 10, "curve")
        pen.circle(points[-1], 16, game.colour)
        wins = say.number(run[-1], 1, signed=True)
        label = say("{game}: {wins} in {games} games", game=say(game.title), wins=wins, games=len(run) - 1)
        _write(pen, MARGIN + column * 1400 / max(len(leads), 2), 195, label, game.colour, 50, room=1240 / len(leads))
    _write(pen, MARGIN, PANEL - 10, say("older"), FAINT, 46)
    _write(pen, right, PANEL - 10, say("latest"), FAINT, 46, "rm")


def _faces(pen: ImageDraw.ImageDraw, faces: list[int], top: int, say: Translator) -> None:
    title = say.plural("Die faces in {number} roll", "Die faces in {number} rolls", sum(faces))
    _write(pen, MARGIN, top + 110, title, INK, 70)
    floor, right = top + PANEL - 110, WIDTH - 290
    scale, slot = 280 / max(faces), (right - MARGIN) / len(faces)
    for n, times in enumerate(faces):
        middle = MARGIN + slot * (n + 0.5)
        pen.rounded_rectangle((middle - 62, floor - max(times * scale, 4), middle + 62, floor), 14, BARS)
        _write(pen, middle, floor - 325, say.number(times), FAINT, 50, "mm")
        _die(pen, middle, floor + 75, n + 1)
    # Translators: The label of the line that all six faces would reach if they came up equally often.
    _dashes(pen, floor - sum(faces) / len(faces) * scale, right, say("fair die"))


def _die(pen: ImageDraw.ImageDraw, x: float, y: float, face: int) -> None:
    pen.rounded_rectangle((x - 48, y - 48, x + 48, y + 48), 18, INK)
    for across, down in [(1, -1), (1, 1), (1, 0)][: face // 2] + [(0, 0)] * (face % 2):
        for side in (25, -25):
            pen.circle((x + across * side, y + down * side), 9, PAPER)
