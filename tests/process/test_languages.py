"""Whose language each screen is in."""

from bot.messaging import locales
from tests.process.stage import boards, labels, latest, said
from tests.standin.models import text_of


async def test_a_board_keeps_its_openers_language_and_private_answers_follow_their_readers(stage):
    fake, room, ann, bob, cy = stage.fake, stage.room, stage.ann, stage.bob, stage.cy
    ann.locale, bob.locale, cy.locale, cy.admin = "es-419", "de", "ja", True
    board = (await fake.slash(ann, room, "dice new", goal=100)).message
    await fake.say(cy, room, "mitspielen")
    await fake.say(bob, room, "me uno")
    await fake.until(lambda: "🙂 **bob**" in latest(room))
    assert await stage.told(await fake.click(bob, board, "Unirse")) == "Du hast schon einen Platz."
    assert "not in this game" in await stage.told(await fake.click(cy, board, "Empezar"))

    await fake.slash(cy, room, "settings", language="fr")
    await fake.say(bob, room, "start")
    await fake.until(lambda: "Tirar" in labels(boards(room)[-1]))
    await fake.quiet()
    for word in ("würfeln", "TIRAR", "tirar"):
        await fake.say(bob, room, word)
    await fake.until(lambda: "**bob**" in said(room)[-1])
    assert (
        said(room)[-1:] == ["**bob** · Ya jugaste en esta ronda. Espera la siguiente."]
        and str(said(room)).count("Ya jugaste") == 1
    )
    assert len(stage.table().moves) == 1 and len(stage.table().players) == 2

    elsewhere = fake.add_channel(stage.guild)
    assert "Rejoindre" in labels((await fake.slash(bob, elsewhere, "dice new")).message)
    assert "Pas encore de partie" in text_of((await fake.slash(bob, elsewhere, "stats")).message)


async def test_a_dm_is_in_the_language_last_seen_until_its_reader_is_forgotten(stage):
    fake, ann, dm = stage.fake, stage.ann, stage.dm
    ann.locale = "ru"
    await stage.low_hand()
    await stage.bot.restart()
    await fake.say(ann, dm, "pedir")
    await fake.until(lambda: "У тебя 3 `1 1 1`" in latest(dm))
    ann.locale = "pt-BR"
    assert "Você tem 3" in text_of((await fake.slash(ann, dm, "board")).message)
    await fake.say(ann, dm, "oops")
    await fake.until(lambda: "oops não é válido." in latest(dm))

    question = (await fake.slash(ann, dm, "mydata delete")).message
    await fake.click(ann, question, "Confirmar")
    await fake.until(lambda: "Pronto." in text_of(question))
    assert str(ann.id) not in repr(stage.dump())
    await fake.slash(ann, dm, "help")
    assert stage.query(locales.language, ann.id) == "pt-BR"


async def test_descriptions_and_choices_are_translated_and_names_are_not(stage):
    commands = {command["name"]: command for command in stage.fake.commands[None]}
    roll = commands["roll"]
    assert roll["description_localizations"]["de"] == "Einmal würfeln" and not roll["name_localizations"]
    auto, english, *_ = commands["settings"]["options"][-1]["choices"]
    assert auto["name_localizations"]["ru"] != "auto" and not english.get("name_localizations")
