"""A person's export, and the question before their deletion."""

from bot.core.clicks import ForgetClick, KeepClick
from bot.core.language import Translator
from bot.core.screen import Button, File, Note, Row, Screen


def confirm_deletion(user_id: int, say: Translator) -> Screen:
    warning = say(
        "This deletes your games, tallies and name from every server, and takes you out of any open game. "
        "It can't be undone. To keep a copy, use `/mydata export` first."
    )
    confirm = Button(say("Confirm"), ForgetClick(user_id).id, style="danger")
    return Screen([Note(warning), Row([confirm, Button(say("Cancel"), KeepClick(user_id).id)])])


def parcel(data: bytes, number: int, files: int, compressed: bool, say: Translator) -> Screen:
    ending = "json.gz" if compressed else "json"
    if files == 1:
        return Screen([Note(say("Here is everything I store about you.")), File(f"dicejack-data.{ending}", data)])
    note = Note(say("Your data, part {number} of {files}.", number=number, files=files))
    return Screen([note, File(f"dicejack-data-{number}.{ending}", data)])
