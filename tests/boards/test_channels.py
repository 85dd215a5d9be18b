from bot.boards.channels import BoardPosition
from bot.boards.plan import Chat


def test_endless_chat_moves_a_board_at_most_twice_a_minute():
    watch, moves = BoardPosition(table_id=1, board_id=1), []
    for third_of_a_second in range(1000, 2800):
        watch.latest.append(third_of_a_second)
        if watch.chat(now := third_of_a_second / 3) is Chat.OUT_OF_SIGHT:
            watch.board_id, watch.moved_at = third_of_a_second, now
            moves.append(now)
    assert len(moves) > 15 and all(later - first > 60 for first, later in zip(moves, moves[2:], strict=False))
