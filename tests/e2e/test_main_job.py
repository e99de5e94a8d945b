from tests.site.demo import NOTE, tour


def test_log_in_save_a_note_and_pipe_two_functions(own_cli, shop):
    table = tour(own_cli, shop, say=lambda text: None).splitlines()

    assert shop.notes == [NOTE]
    assert len(table) == 1 + 25
    assert table[1].split() == ["Desk", "lamp,", "green", "5.5", "7"]
