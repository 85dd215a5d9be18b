"""Draws the dice, cards and piles in bot/emoji/, which each bot uploads as its own emoji.

    .venv/bin/python scripts/draw_emoji.py

Discord shows them at about 22 px, on light and dark backgrounds. So they fill their square, have a dark rim round a
light face, and carry nothing but pips or one large number. A bot uploads only the names that it lacks, so a picture
that has been released needs a new name if it changes.
"""

from PIL import Image, ImageDraw, ImageFont

from bot.games.art import NAMES
from bot.games.piles.rules import GOAL, LETTERS, POINTS, SIDES, START
from bot.messaging.emoji import FOLDER

SIDE, SIZE = 512, 128  # They are drawn large and scaled down, which smooths their edges.
INK, IVORY, RED, BLUE = "#1c2033", "#fffdf5", "#d62839", "#4752c4"
GOLD, GREEN = "#ffd21f", "#a6e6b0"
CARD, TILE = (48, 4, SIDE - 48, SIDE - 4), (24, 8, SIDE - 24, SIDE - 8)
PIPS = {
    1: [(0, 0)],
    2: [(1, -1), (-1, 1)],
    3: [(1, -1), (0, 0), (-1, 1)],
    4: [(-1, -1), (1, -1), (-1, 1), (1, 1)],
    5: [(-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)],
    6: [(-1, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (1, 1)],
}


def blank(box, radius, fill):
    image = Image.new("RGBA", (SIDE, SIDE), (28, 32, 51, 0))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle(box, radius, fill, INK, 22)
    return image, pen


def die(face):
    image, pen = blank((16, 16, SIDE - 16, SIDE - 16), 100, IVORY)
    for across, down in PIPS[face]:
        centre = SIDE / 2 + across * 116, SIDE / 2 + down * 128
        pen.circle(centre, 64 if face == 1 else 52, INK)
    return image


def card(value, face=IVORY, ink=RED):
    image, _ = blank(CARD, 64, face)
    return with_number(image, value, ink, widest=320)


def pile(total):
    """Its colour says what it scores: gold for the most, green for some, and red for a bust."""
    face, ink = ("#8e1b27", "#ffd9dc") if total > GOAL else (GOLD if total == GOAL else IVORY, INK)
    image, _ = blank(TILE, 56, GREEN if total in POINTS and total != GOAL else face)
    return with_number(image, total, ink, widest=340, size=390)


def letter(name):
    """It has the colour of the button that goes with it."""
    image, _ = blank(TILE, 56, "#5865f2")
    return with_number(image, name, "#ffffff", widest=340, size=390)


def with_number(image, value, ink, widest, size=440):
    number = Image.new("RGBA", (2 * SIDE, SIDE))
    font = ImageFont.load_default(size)
    ImageDraw.Draw(number).text((SIDE, SIDE / 2), str(value), ink, font, "mm", stroke_width=14, stroke_fill=ink)
    number = number.crop(number.getbbox())
    number = number.resize((min(number.width, widest), number.height))  # Two digits are squeezed, not shrunk.
    image.alpha_composite(number, ((SIDE - number.width) // 2, (SIDE - number.height) // 2))
    return image


if __name__ == "__main__":
    pictures = {NAMES["dice"].format(face): die(face) for face in PIPS} | {
        NAMES["cards"].format(value): card(value) for value in range(1, 12)
    }
    pictures |= {NAMES["used"].format(value): card(value, "#4e5058", "#9a9ea6") for value in range(1, 12)}
    pictures |= {NAMES["next"].format(value): card(value, GOLD, INK) for value in range(1, 12)}
    pictures[NAMES["cards"].format("hidden")] = card("?", BLUE, IVORY)
    pictures |= {NAMES["piles"].format(total): pile(total) for total in range(START + 1, GOAL + SIDES)}
    pictures |= {NAMES["piles"].format(name.lower()): letter(name) for name in LETTERS}
    for name, image in pictures.items():
        image.resize((SIZE, SIZE), Image.Resampling.LANCZOS).save(FOLDER / f"{name}.png", optimize=True)
