"""The picture under /stats. It brings its own background, so it reads the same in light and dark themes."""

import io
from itertools import accumulate

from PIL import Image, ImageDraw, ImageFont

from bot.games.review import WIN
from bot.play.reports import Stats
from bot.screens.screen import File

# Drawn at twice the size and scaled down, which smooths the lines. A phone shows it about 300 points wide.
WIDTH, PANEL, MARGIN = 1440, 640, 70
PAPER, INK, FAINT = "#1c2033", "#f4f5fa", "#a6accb"
COLOURS = {"dice": "#ffc857", "blackjack": "#5ad1b3", "faces": "#8c9bff"}


def chart(stats: Stats) -> File | None:
    leads = {
        kind: [0.0, *accumulate((result.share - result.expected) / WIN for result in results)]
        for kind, results in stats.recent.items()
    }
    faces = [sum(counts) for counts in zip(*(tally.faces for tally in stats.overall.values()), strict=True)]
    if not leads and not any(faces):
        return None
    image = Image.new("RGB", (WIDTH, PANEL * (bool(leads) + any(faces)) + MARGIN), PAPER)
    pen, alt = ImageDraw.Draw(image), []
    if leads:
        _results(pen, leads)
        alt += [
            f"{kind.title()}: {run[-1]:+.1f} wins against best play over {len(run) - 1} games."
            for kind, run in leads.items()
        ]
    if any(faces):
        _faces(pen, faces, PANEL if leads else 0)
        alt.append(f"Die faces 1 to 6 came up {', '.join(map(str, faces))} times; even is {sum(faces) / 6:.1f} each.")
    image.reduce(2).save(png := io.BytesIO(), "PNG")
    return File("stats.png", png.getvalue(), " ".join(alt))


def _write(
    pen: ImageDraw.ImageDraw, x: float, y: float, text: str, colour: str, size: int = 54, at: str = "lm"
) -> None:
    pen.text((x, y), text, colour, ImageFont.load_default(size), at)


def _dashes(pen: ImageDraw.ImageDraw, y: float, right: int, label: str) -> None:
    for x in range(MARGIN, right, 36):
        pen.line((x, y, x + 18, y), FAINT, 5)
    _write(pen, right + 30, y, label, FAINT, 50)


def _results(pen: ImageDraw.ImageDraw, leads: dict[str, list[float]]) -> None:
    _write(pen, MARGIN, 100, "Wins above or below best play", INK, 70)
    high, low = max(1.0, *map(max, leads.values())), min(-1.0, *map(min, leads.values()))
    top, bottom, right = 270, PANEL - 70, WIDTH - 290
    scale = (bottom - top) / (high - low)
    _dashes(pen, top + high * scale, right, "expected")
    for column, (kind, run) in enumerate(leads.items()):
        points = [(MARGIN + (right - MARGIN) * n / (len(run) - 1), top + (high - y) * scale) for n, y in enumerate(run)]
        pen.line(points, COLOURS[kind], 10, "curve")
        pen.circle(points[-1], 16, COLOURS[kind])
        _write(pen, MARGIN + column * 700, 195, f"{kind.title()} {run[-1]:+.1f} in {len(run) - 1}", COLOURS[kind])
    _write(pen, MARGIN, PANEL - 10, "older", FAINT, 46)
    _write(pen, right, PANEL - 10, "latest", FAINT, 46, "rm")


def _faces(pen: ImageDraw.ImageDraw, faces: list[int], top: int) -> None:
    _write(pen, MARGIN, top + 110, f"Die faces in {sum(faces):,} rolls", INK, 70)
    floor, right = top + PANEL - 110, WIDTH - 290
    scale, slot = 280 / max(faces), (right - MARGIN) / len(faces)
    for n, times in enumerate(faces):
        middle = MARGIN + slot * (n + 0.5)
        pen.rounded_rectangle((middle - 62, floor - max(times * scale, 4), middle + 62, floor), 14, COLOURS["faces"])
        _write(pen, middle, floor - 325, f"{times:,}", FAINT, 50, "mm")
        _die(pen, middle, floor + 75, n + 1)
    _dashes(pen, floor - sum(faces) / len(faces) * scale, right, "even")


def _die(pen: ImageDraw.ImageDraw, x: float, y: float, face: int) -> None:
    pen.rounded_rectangle((x - 48, y - 48, x + 48, y + 48), 18, INK)
    for across, down in [(1, -1), (1, 1), (1, 0)][: face // 2] + [(0, 0)] * (face % 2):
        for side in (25, -25):
            pen.circle((x + across * side, y + down * side), 9, PAPER)
