"""Discord's limits on the size and shape of what a bot sends."""

from __future__ import annotations

from tests.standin.models import (
    COMPONENTS_V2,
    EPHEMERAL,
    ApiError,
    Files,
    Json,
    Message,
    embed_texts,
    walk,
)


def limit(what: str, size: int, most: int) -> None:
    if size > most:
        raise ApiError(400, 50035, f"Invalid Form Body: {what} is {size}, limit {most}", violation=True)


def _validate_components(components: list[Json]) -> None:
    items = list(walk(components))
    ids = [item["custom_id"] for item in items if "custom_id" in item]
    limit("repeated custom_id count", len(ids) - len(set(ids)), 0)
    limit("component count", len(items), 40)
    limit("component text", sum(len(item.get("content", "")) for item in items), 4000)
    limit("component bytes", sum(len(item.get("content", "").encode()) for item in items), 10_000)
    limit("empty text count", sum(item["type"] == 10 and not item["content"] for item in items), 0)
    for item in items:
        for key, most in (("custom_id", 100), ("label", 80), ("placeholder", 150), ("options", 25)):
            limit(key, len(item.get(key) or ""), most)
        limit("row width", len(item["components"]) if item["type"] == 1 else 0, 5)
        for option in item.get("options", []):
            limit("option text", max(len(option.get(k) or "") for k in ("label", "value", "description")), 100)


def validate_command(command: Json) -> None:
    for key, most in (("name", 32), ("description", 100), ("options", 25), ("choices", 25)):
        limit(f"{key} of command {command['name']}", len(command.get(key) or ""), most)
    for option in command.get("options", []):
        validate_command(option)


def merge(message: Message, body: Json, files: Files) -> None:
    """Merge a create or edit body into a message, or change nothing if the result is invalid."""
    content, embeds, components = (body.get(k, getattr(message, k)) for k in ("content", "embeds", "components"))
    content, embeds, components = content or "", embeds or [], components or []
    flags = message.flags & (EPHEMERAL | COMPONENTS_V2) | (body.get("flags") or 0) & ~EPHEMERAL
    kept = {item.get("filename") for item in body["attachments"] or []} if "attachments" in body else message.files
    files = {name: data for name, data in message.files.items() if name in kept} | files
    texts = [piece for embed in embeds for piece in embed_texts(embed)]
    for what, text, most in [("content", content, 2000), *texts]:
        limit(what, len(text), most)
    limit("embed text", sum(len(text) for _, text, _ in texts), 6000)
    limit("embed count", len(embeds), 10)
    limit("field count", max((len(embed.get("fields", [])) for embed in embeds), default=0), 25)
    limit("file count", len(files), 10)
    _validate_components(components)
    if flags & COMPONENTS_V2:
        limit("content and embeds beside Components V2", len(content) + len(embeds), 0)
    else:
        limit("count of V2 components without the flag", sum(item["type"] != 1 for item in components), 0)
        limit("row count", len(components), 5)
    if not (content or embeds or components or files):
        raise ApiError(400, 50006, "Cannot send an empty message", violation=True)
    message.content, message.embeds, message.components = content, embeds, components
    message.flags, message.files, message.allowed_mentions = flags, files, body.get("allowed_mentions")
