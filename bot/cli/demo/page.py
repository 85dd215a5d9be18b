"""Patches simcord's page, which is made for inspecting a bot, so that a visitor can play on it as on Discord."""

import asyncio
import base64
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bot.discord_time import now
from bot.messaging import emoji

# Our files, by the file of the simulator's that each is appended to. It has no other way to add to its page.
ADDITIONS = {"/app.js": "page.js", "/preview.css": "page.css", "/text.js": "pictures.js"}


@contextmanager
def patched(language: str) -> Iterator[None]:
    """Adds our scripts and style to the page, has it name each button by its id, and shows every mentioned command."""
    from simcord.preview import _component_projection as projection
    from simcord.preview._dependencies import _DependencyRead
    from simcord.preview._server import PreviewServer

    pictures = {name: base64.b64encode(file.read_bytes()).decode() for name, file in emoji.pictures().items()}

    async def with_ours(server: Any, request: Any, serve: Any = PreviewServer._static) -> Any:
        """Serves one of the simulator's static files, with our changes to it."""
        response = await serve(server, request)
        if name := ADDITIONS.get(request.path):
            ours = Path(__file__).with_name(name).read_text("utf-8")
            ours = ours.replace("$LAG", str(time.time() - now())).replace("$LOCALE", language)
            response.body += ours.replace("$PICTURES", json.dumps(pictures)).encode()
        if request.path == "/presentation.js":  # Times are shown in the visitor's zone, as Discord shows them.
            visitors = b"Intl.DateTimeFormat().resolvedOptions().timeZone"
            response.body = response.body.replace(b"configured.timezone", visitors)
        return response

    def by_custom_id(scope: str, component: Any, path: str, key_of: Any = projection._control_key) -> Any:
        """Returns a control's key. The simulator's own is its position, which the next board gives to another."""
        key = key_of(scope, component, path)
        return f"{scope}:component:{component['custom_id']}" if key and "custom_id" in component else key

    def may_show(read: Any, kind: str, identity: Any, is_allowed: Any = _DependencyRead.entity) -> Any:
        """Says whether a mention is shown. A command always is, even where it cannot be used."""
        return kind == "command" or is_allowed(read, kind, identity)

    with (
        patch.object(PreviewServer, "_static", with_ours),
        patch.object(projection, "_control_key", by_custom_id),
        patch.object(_DependencyRead, "entity", may_show),
    ):
        yield


def take_every_action(page: Any, turn: asyncio.Lock) -> None:
    """Patches an open page so that it drops none of the visitor's actions. Each waits until it can hold `turn`.

    The simulator drops an action from a tab that is a refresh behind. Discord does not: a tap sends the id of the
    button that was seen, and the bot says so if the game has moved on.
    """
    from simcord.actors import _component_interaction

    act = page._action

    async def act_in_turn(tab_id: str | None, action: Any) -> Any:
        """Sends a tap to the bot itself and has the simulator refresh the tab, or passes any other action on."""
        async with turn:
            tab = page._get_page(tab_id)
            if action.get("kind") == "click":
                _, message_id, _, custom_id = action["control_key"].split(":", 3)
                if message := page.env.backend.messages[tab.channel_id].get(int(message_id)):
                    await _component_interaction(tab.viewer, message, {"custom_id": custom_id, "component_type": 2})
                action["kind"] = "refresh"
            return await act(tab_id, action | {"published_revision": tab.revision})

    page._action = act_in_turn
