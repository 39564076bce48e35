import re
import signal

import pytest

from benchmarks import graphs
from tests.support.cli import Terminal


def drawing(printed):
    """Without the summary above it."""
    return printed.partition("\n\n")[2].splitlines()


def drawn_ids(printed):
    rows = [row for row in drawing(printed) if "continued" not in row]
    return [found[1] for row in rows if (found := re.match(r"[│├└─╌ ]*[✓○·●‖!?] +(\d+) ", row))]


def test_graph_names_every_edge_even_a_satisfied_one(cli):
    cli.diamond()("link", 4, 1)
    cli("done", 1)
    assert drawing(cli("graph")) == [
        "✓ 1 Design",
        "├─○ 2 API",
        "└─○ 3 Page",
        "  └─· 4 Test  waits for 2, 3; after 1",
    ]


def test_children_hang_from_their_parent_and_fold_into_it(cli):
    for words in ("Epic", "One --parent 1", "Two --parent 1 --after 2", "Ship --after 1"):
        cli("add", *words.split())
    assert drawing(cli("graph")) == [
        "· 1 Epic  waits for 2 unfinished children",
        "├╌○ 2 One",
        "│ └─· 3 Two  waits for 2",
        "└─· 4 Ship  waits for 1",
    ]
    assert drawn_ids(cli("board", "--depth", 1)) == ["1", "4"]
    assert "+2 folded" in cli("board", "--depth", 1)


def test_depth_folds_and_focus_unfolds(cli):
    cli.store.create_tasks(graphs.drafts(graphs.generate(9, "chain")))
    folded = cli("graph", "--depth", 2)
    assert (drawn_ids(folded), "+7 folded" in folded) == (["1", "2"], True)
    assert drawn_ids(cli("graph", "--focus", 5, "--depth", 1)) == ["4", "5", "6"]
    assert [t["id"] for t in cli.json("board", "--focus", 9, "--depth", 1)["tasks"]] == ["8", "9"]


def test_focus_leaves_out_what_is_only_alongside(cli):
    assert drawn_ids(cli.diamond()("graph", "--focus", 2)) == ["1", "2", "4"]


@pytest.mark.parametrize("shape", graphs.SHAPES)
def test_every_task_is_drawn_once_or_counted_as_left_out(cli, shape):
    size = 5000 if shape == "chain" else 200
    graphs.write(cli.folder.parent, graphs.generate(size, shape))
    printed = cli("graph", "--all")
    assert sorted(map(int, drawn_ids(printed))) == list(range(1, size + 1))
    assert max(map(len, printed.splitlines())) < 200
    if shape == "chain":
        printed = cli("graph")
        assert (len(drawn_ids(printed)), "1,499 finished tasks left out" in printed) == (3501, True)


def test_a_hand_written_cycle_is_drawn(cli):
    nodes = [graphs.Node(n, "x", "", [blocker], False) for n, blocker in {1: 2, 2: 1, 3: 3}.items()]
    graphs.write(cli.folder.parent, nodes)
    for command in ("graph", "board"):
        assert drawn_ids(cli(command)) == ["1", "2", "3"]
        assert "stuck: waits for 2" in cli(command)


def test_a_long_column_gives_its_true_length(cli):
    cli.store.create_tasks([{"subject": "x"}] * 25)
    rows = drawing(cli("board"))
    assert (rows[0], rows[-1]) == ("Ready 25", "… 15 more (--all)")
    assert len(drawn_ids(cli("board", "--all"))) == 25


def test_a_board_has_columns_only_where_they_fit(cli):
    words = ["board", "--store", cli.diamond().folder]
    for columns, heading in {120: r"Ready 1 +Waiting 3", 40: r"Ready 1\n"}.items():
        with Terminal(*words, columns=columns, env={"NO_COLOR": "1"}) as terminal:
            assert re.search(heading, terminal.read())


def test_watch_redraws_on_a_change_and_gives_the_screen_back(cli):
    with Terminal("graph", "--watch", "--store", cli.diamond().folder) as terminal:
        assert "1 of 4 done" not in terminal.read(until="0 of 4 done")
        cli("done", 1)
        assert "1 of 4 done" in terminal.read(until="1 of 4 done")
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.read().endswith("\x1b[?25h\x1b[?1049l")
        assert terminal.process.wait() == 0
