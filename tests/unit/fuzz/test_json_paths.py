import seedb
from seedb.web.json_path import at, select
from seedb_daemon.tracing.export import python
from seedb_daemon.tracing.fields import leaves

PLAIN_KEYS = ["a", "b", "0", "-1", "é", "a b"]
ODD_KEYS = [*PLAIN_KEYS, "", "a.b", "[0]", '"', "\\", "\n", "*"]


def tree(chance, keys, depth=4):
    kind = chance.randrange(3) if depth else 2
    if kind == 0:
        return {key: tree(chance, keys, depth - 1) for key in chance.sample(keys, 3)}
    if kind == 1:
        return [tree(chance, keys, depth - 1) for _ in range(chance.randrange(4))]
    return chance.choice([0, False, "", chance.random()])


def test_a_dotted_path_leads_to_its_value(chance):
    for _ in range(100):
        data = {"top": tree(chance, PLAIN_KEYS)}
        for path, value in leaves(data):
            dotted = ".".join(map(str, path))
            assert seedb.dig(data, dotted) is select(data, dotted) is at(data, path) is value


def test_columns_and_dig_agree_on_any_path(chance):
    steps = [*PLAIN_KEYS, "", "1", "-4", "+1", "²", "٠", "1_0", "9" * 5000]
    for _ in range(1000):
        data, path = tree(chance, PLAIN_KEYS, 3), ".".join(chance.choices(steps, k=chance.randint(1, 3)))

        assert at(data, path) is seedb.dig(data, path, None), (data, path)


def test_exported_code_reaches_the_value_whatever_its_keys(chance):
    for _ in range(40):
        data = tree(chance, ODD_KEYS)
        for path, value in leaves(data):
            assert eval(code := python.dig("data", path), {"seedb": seedb, "data": data}) is value, code
