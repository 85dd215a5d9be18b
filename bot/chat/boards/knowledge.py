"""How what we know about a board changes with each thing that happens. Nothing here does I/O.

The rule behind it all: a board is believed to show a version only if the request that drew it worked, and no other
request can have landed after it. Whatever is in doubt is drawn again.
"""

from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple

from bot.chat.boards.plan import (
    LIFETIME,
    AnnounceReturn,
    Delete,
    Draw,
    Edit,
    Errand,
    PingTurn,
    Post,
    PostAsReply,
    RemoveButtons,
    Search,
    ShowEphemeral,
)
from bot.chat.wire import TIMEOUT
from bot.play import store
from bot.play.delivery import Delivery, Due, Flight, Leftover, Live, LostPost, Message, Ping, Snapshot
from bot.screens import notices

REFUSALS_PASS_WITHIN = 60  # Seconds, as when the bot is timed out. One that lasts longer is taken for good.
LAST_TAPS = 3  # Seconds between an old board losing its buttons and its deletion.


class Ending(Enum):
    DONE = auto()
    FAILED = auto()  # It may or may not have taken effect, but it is over.
    SILENT = auto()  # It may yet take effect.
    GONE = auto()  # The message is deleted, or can no longer be edited.
    SHUT_OUT = auto()  # We may not do that in this channel.
    NO_CHANNEL = auto()
    REJECTED = auto()  # Discord will not take this content.
    NOT_NOW = auto()  # It was shut out or rejected, but that may pass.


class Report(NamedTuple):
    ending: Ending
    messages: Collection[Message] = ()  # The one that was posted, or those that a search found.
    discord_time: int = 0  # When it showed, as a Discord id.


def time_passes(snapshot: Snapshot, now: float) -> None:
    """Gives up on requests whose sender has not come back, and retires the ping of a turn that is over."""
    delivery = snapshot.delivery
    for flight in list(delivery.flights):
        if now >= flight.began + LIFETIME:
            _land(delivery, flight)
            _doubt(delivery, flight)
        elif now >= flight.began + TIMEOUT and not flight.given_up:
            _stop_waiting(delivery, flight)
    if delivery.ping and delivery.ping.turn != notices.turn_to_ping(snapshot.view):
        if delivery.ping.message:
            delivery.leftovers.append(Leftover(delivery.ping.message, delete_at=now))
        delivery.ping = None


def clicked(delivery: Delivery, message: Message, *, stale: bool) -> None:
    """A click proves that a message has buttons, and a `stale` one that they may be the wrong ones."""
    if not delivery.live or delivery.live.message != message:
        _found(delivery, message)
    elif stale:
        delivery.live.shows = None


def deleted(delivery: Delivery, message_ids: Collection[int]) -> None:
    for flight in delivery.flights:  # It may be a post whose id we have yet to hear.
        flight.spoiled |= flight.message is None or flight.message.message_id in message_ids
    if delivery.live and delivery.live.message.message_id in message_ids:
        _replace_live(delivery)


def setting_out(snapshot: Snapshot, errand: Errand, now: float) -> Flight:
    delivery, flight = snapshot.delivery, Flight(store.new_id(), now)
    match errand:
        case Post(channel_id):
            delivery.due = delivery.due or Due(channel_id, store.new_id())
            flight.channel_id, flight.version = channel_id, snapshot.view.version
            # If an earlier try took effect, Discord hands back that message and ignores this content.
            flight.spoiled = delivery.due.tried and not isinstance(errand, PostAsReply)
            delivery.due.tried = True
        case Edit(message):
            flight.channel_id, flight.message, flight.version = message.channel_id, message, snapshot.view.version
        case RemoveButtons(message) | Delete(message):
            flight.channel_id, flight.message = message.channel_id, message
        case Search(lost):
            flight.channel_id, flight.looks_for = lost.channel_id, lost
            delivery.lost_posts.remove(lost)
        case ShowEphemeral() | AnnounceReturn() | PingTurn():
            return flight  # These touch no message that we keep track of.
    delivery.flights.append(flight)
    return flight


def weigh(snapshot: Snapshot, errand: Errand, ending: Ending, now: float) -> Ending:
    """Whether a refusal is to be taken for good. In a DM it is, since the player's next word brings another try."""
    delivery = snapshot.delivery
    if ending is Ending.DONE and isinstance(errand, Draw):
        delivery.refused_since = None
    if ending is Ending.NO_CHANNEL:
        return Ending.SHUT_OUT
    may_pass = ending is Ending.REJECTED or (ending is Ending.SHUT_OUT and not snapshot.view.private)
    if not may_pass or isinstance(errand, ShowEphemeral):
        return ending
    if isinstance(errand, Post) and delivery.live and not snapshot.view.private:
        return Ending.SHUT_OUT  # The board can stay where it is.
    delivery.refused_since = delivery.refused_since or now
    return Ending.NOT_NOW if now - delivery.refused_since < REFUSALS_PASS_WITHIN else ending


def coming_back(snapshot: Snapshot, errand: Errand, sent: Flight, report: Report, now: float) -> None:
    delivery, ending = snapshot.delivery, report.ending
    flight = next((each for each in delivery.flights if each.id == sent.id), None)
    if ending is Ending.SILENT:
        if flight:
            _stop_waiting(delivery, flight)
        return
    trusted = flight is not None and not flight.spoiled and not flight.given_up
    if flight:
        _land(delivery, flight)
    match errand:
        case _ if ending is Ending.FAILED:
            _doubt(delivery, sent)
        case _ if ending is Ending.NOT_NOW:
            if sent.looks_for:
                _doubt(delivery, sent)
        case ShowEphemeral() if ending is Ending.DONE:
            out_of_reach(delivery)
        case Post() if ending is Ending.DONE:
            [message] = report.messages
            _found(delivery, message, sent.version if trusted else None)
        case Post() if ending is Ending.GONE and delivery.due:  # The nonce belongs to a message since deleted.
            delivery.due = Due(delivery.due.channel_id, store.new_id())
        case Post() if ending is Ending.SHUT_OUT and not snapshot.view.private:
            delivery.due = None  # Where it may no longer post, it may still edit.
        case Post() if ending is Ending.SHUT_OUT:
            out_of_reach(delivery)
        case Edit() if ending is Ending.SHUT_OUT:
            delivery.live = delivery.due = None
        case Edit(message) if ending is Ending.DONE and trusted and delivery.live and delivery.live.message == message:
            delivery.live.shows = sent.version
        case Edit(message) if ending is Ending.GONE:
            if delivery.live and delivery.live.message == message:
                _replace_live(delivery)
                delivery.leftovers.append(Leftover(message, delete_at=now + LAST_TAPS))
        case Edit():
            _doubt(delivery, sent)
        case Search():
            for message in sorted(report.messages, key=lambda message: message.message_id):
                if not delivery.live or delivery.live.message != message:
                    _found(delivery, message)
        case RemoveButtons(message) | Delete(message):
            is_settled = trusted or (isinstance(errand, Delete) and ending is Ending.DONE)  # Nothing undoes a deletion.
            if not is_settled or (delivery.live and delivery.live.message == message):
                _doubt(delivery, sent)
            else:
                _drop_leftover(delivery, message)
                # A channel stays tidy. A DM keeps its history, unless the buttons would not come off.
                delete = ending is Ending.GONE or (not snapshot.view.private and ending is not Ending.SHUT_OUT)
                if delete and isinstance(errand, RemoveButtons):
                    delivery.leftovers.append(Leftover(message, delete_at=now + LAST_TAPS))
        case AnnounceReturn():
            delivery.resumed = snapshot.view.resumed
        case PingTurn(_, turn):
            delivery.ping = Ping(turn, next(iter(report.messages), None))


def out_of_reach(delivery: Delivery) -> None:
    if delivery.live:
        _retire(delivery, delivery.live.message)
    delivery.live = delivery.due = None


def _found(delivery: Delivery, message: Message, shows: int | None = None) -> None:
    """A message turns out to be a board of this table. The newest is the live one."""
    live = delivery.live
    if live and live.message.message_id > message.message_id:
        _retire(delivery, message)
        return
    if live and live.message != message:
        _retire(delivery, live.message)
    _drop_leftover(delivery, message)
    delivery.live, delivery.due = Live(message, shows), None


def _replace_live(delivery: Delivery) -> None:
    assert delivery.live
    delivery.due = delivery.due or Due(delivery.live.message.channel_id, store.new_id())
    delivery.live = None


def _retire(delivery: Delivery, message: Message) -> None:
    _drop_leftover(delivery, message)
    delivery.leftovers.append(Leftover(message))


def _drop_leftover(delivery: Delivery, message: Message) -> None:
    delivery.leftovers = [leftover for leftover in delivery.leftovers if leftover.message != message]


def _land(delivery: Delivery, flight: Flight) -> None:
    """The request is over. Any other that is still out for the same message may have been overtaken by it."""
    delivery.flights.remove(flight)
    for other in delivery.flights:
        same_content = flight.message == other.message and flight.version == other.version and not flight.given_up
        may_be_same_message = other.message in (None, flight.message)  # A post has no message until it is answered.
        other.spoiled |= may_be_same_message and not same_content


def _stop_waiting(delivery: Delivery, flight: Flight) -> None:
    """It stays on the list: it may still land, so all is checked again at the end of its life."""
    flight.given_up, flight.version = True, None
    _doubt(delivery, flight)


def _doubt(delivery: Delivery, flight: Flight) -> None:
    """We do not know what this request did."""
    if not flight.channel_id:  # It touched no message that we keep track of.
        return
    if not flight.message:
        lost = flight.looks_for or LostPost(flight.channel_id, flight.began)
        if lost not in delivery.lost_posts:
            delivery.lost_posts.append(lost)
    elif delivery.live and delivery.live.message == flight.message:
        delivery.live.shows = None
    else:
        _retire(delivery, flight.message)
