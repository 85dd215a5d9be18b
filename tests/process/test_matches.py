from bot.games.chance import seed_hash
from tests.process.stage import labels, said
from tests.standin.models import text_of


async def test_a_match_that_is_killed_between_games_goes_on_by_itself(stage):
    fake, people = stage.fake, {user.id: user for user in (stage.ann, stage.bob)}
    board = (await fake.slash(stage.ann, stage.room, "dice challenge", player=stage.bob, games=15)).message
    await fake.until(lambda: said(stage.room))
    await fake.click(stage.bob, board, "Accept")
    await fake.until(lambda: "Accept" not in labels(board))
    for seat in (table := stage.table()).awaited:
        await fake.click(people[table.players[seat].user_id], board, "Stand")
    await fake.until(lambda: "Game 2 of 15** begins" in text_of(board))
    rules = (await fake.click(stage.ann, board, "Rules")).message
    promised = await stage.told(await fake.click(stage.ann, rules, "Proof"))

    await stage.bot.restart()
    await fake.until(lambda: stage.table().number > 1)
    table = stage.table()
    assert table.mode.score.points != (0, 0) and len(stage.dump()["games"]) == len(table.mode.score.played)
    assert seed_hash(table.seed) in promised
    assert sum("challenges you" in str(request.body) for request in fake.requests) == 1
