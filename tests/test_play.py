"""The `fracas play` command and its interactive prompt."""

import pytest
from helpers import run_fracas
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

import fracas
from fracas.cli.prompt import create_line_reader, format_turn_order_toolbar
from fracas.live.completion import CommandCompleter


@pytest.fixture
def table():
    return fracas.start(fracas.load("sample:flooded-vault"), seed=1)


def test_play_continues_after_invalid_command_and_never_overwrites_save(tmp_path):
    input_text = "atack\nhelp\nhelp grapple\nnote one\nundo\nredo\nodds\nquit\nnote two\n"
    expected_texts = ("did you mean 'attack'", "grapple TARGET", "Undone: note one", "heroes")
    for name in ("ferry-raid.fight", "ferry-raid-2.fight"):
        output = run_fracas("play", "sample:ferry-raid", cwd=tmp_path, input=input_text).stdout
        for expected_text in (*expected_texts, name):
            assert expected_text in output
        assert fracas.resume(tmp_path / name).log()[-1].text == "Note: one"


def test_player_has_no_gm_permissions(tmp_path):
    fracas.start(fracas.load("sample:ferry-raid"), tmp_path / "f").do("secret a trap")
    input_text = "undo\nodds\nlog all\n"
    output = run_fracas("play", tmp_path / "f", "--as", "Ayla", input=input_text).stdout
    assert output.count("only the GM") == 2 and "trap" not in output


@pytest.mark.parametrize(
    ("input_text", "expected"),
    [
        ("appr", ["approach"]),
        ("Ma", ["Maud:"]),
        ("attack ratt", ["Rattler 1", "Rattler 2"]),
        ("damage Maud, tomb robber 4", ["Tomb robber 4"]),
        ("isidor: cast furn", ["Furnace door"]),
        ("condition Maud pro", ["prone"]),
    ],
)
def test_completion_returns_expected_candidates(table, input_text, expected):
    completions = CommandCompleter(table, player=None).list_completions(input_text)
    assert [completion.text for completion in completions] == expected


def test_prompt_reads_input_and_history_lists_saved_commands(table):
    table.do("note one")
    with create_pipe_input() as pipe_input, create_app_session(pipe_input, DummyOutput()):
        read_command = create_line_reader(table, player=None, builtin_commands=[])
        pipe_input.send_text("end\r")
        assert read_command() == "end"
    with table.save_file.open_transaction() as transaction:
        assert transaction.read_recent_commands(5) == ["note one"]


def test_turn_order_toolbar_starts_with_active_fighter(table):
    table.do("end")
    view = table.show()
    assert format_turn_order_toolbar(view).startswith(f" Round 1 │ ▶ {view.acting[0]} ")
