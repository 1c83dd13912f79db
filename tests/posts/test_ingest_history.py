"""`ingest` applies each post once, and its preview leaves the fight and its dice alone."""

import json
import time

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from posts.ingest_helpers import (
    POSTS_DIRECTORY,
    get_log_text,
    list_played_commands,
    list_statuses,
    start_stacks_fight,
)

import fracas
from fracas.cli.main import main
from fracas.posts.ingest.executors import CommandExecutor, PreviewExecutor

ROUND_POSTS = [
    ("GM", "Golem: attack Moth; end"),
    ("Sam", "I attack the golem. I rolled 4 1"),
    ("Kim", "attack golem with sling rolled 6 1"),
    ("GM", "next"),
]
HEADER_FORMATS = {
    "plain": "{author}: ",
    "chat": "{author} — Today at 3:{index:02} PM\n",
    "forum": "\n{author}\nMember\nJan 10, 2027\n#{index}\n",
    "dated": "\n{author}\nJan {day}\n",
}


def format_posts(posts, layout="plain", first_index=0):
    header_format = HEADER_FORMATS[layout]
    return "".join(
        f"{header_format.format(author=author, index=index + 1, day=index // 4 + 1)}{text}\n"
        for index, (author, text) in enumerate(posts, first_index)
    )


def get_golem_damage(table):
    return 24 - table.show()["Paper Golem"].hp


def ingest_statuses(table, text, **options):
    return list_statuses(fracas.ingest(table, text, **options))


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.sampled_from(sorted(HEADER_FORMATS)), st.data())
def test_overlapping_pastes_play_each_post_once(layout, data):
    """The rounds are identical. A paste without times overlaps all that went before it."""
    table, posts, end_index = start_stacks_fight(), ROUND_POSTS * 3, 0
    while end_index < len(posts):
        has_times = layout in ("chat", "forum")
        start_index = data.draw(st.integers(0, end_index)) if has_times else 0
        end_index = data.draw(st.integers(end_index + 1, len(posts)))
        fracas.ingest(table, format_posts(posts[start_index:end_index], layout, start_index))
        assert table.read_last_step().number == end_index + (end_index + 3) // 4
    assert (table.show().round, get_golem_damage(table)) == (4, 6)


@pytest.mark.parametrize("layout", ["chat", "forum", "dated"])
def test_identical_round_with_other_headers_is_new(layout):
    table = start_stacks_fight()
    for first_index in (0, 4, 4, 0, 8):
        fracas.ingest(table, format_posts(ROUND_POSTS, layout, first_index))
    assert get_golem_damage(table) == 6


def test_untimed_post_is_new_after_new_post():
    table = start_stacks_fight()
    for text in ("Dust falls.", "The lamp gutters.", "Dust falls."):
        fracas.ingest(table, format_posts([("GM", text), *ROUND_POSTS]))
    assert get_golem_damage(table) == 4


def test_untimed_round_that_only_opens_alike_is_new():
    table = start_stacks_fight()
    fracas.ingest(table, format_posts(ROUND_POSTS))
    second_round = format_posts(ROUND_POSTS).replace("4 1", "5 2").replace("6 1", "7 2")
    assert ingest_statuses(table, second_round.replace("next", "Next")) == ["played"] * 4


def test_untimed_repeat_is_explained_and_can_be_forced():
    table, text = start_stacks_fight(), format_posts(ROUND_POSTS)
    fracas.ingest(table, text)
    assert "repeats a post of round 1" in fracas.ingest(table, text).posts[1].notes[0]
    assert ingest_statuses(table, text, force=[1, 2, 3, 4]) == ["played"] * 4
    assert ingest_statuses(table, text * 3) == ["repeated"] * 8 + ["played"] * 4


@pytest.mark.parametrize("later_time", ["Yesterday at 3:14 PM", "1/10/27, 15:14", "3:14 PM"])
def test_post_is_recognized_as_its_timestamp_ages(later_time):
    table = start_stacks_fight("end")
    fracas.ingest(table, "Sam — Today at 3:14 PM\nattack golem rolled 4 1")
    assert ingest_statuses(table, f"Sam — {later_time}\nattack golem rolled 4 1") == ["repeated"]


@pytest.mark.parametrize("layout", HEADER_FORMATS)
def test_undone_post_is_not_replayed_after_restart(tmp_path, layout):
    table, text = (
        start_stacks_fight(path=tmp_path / "a.fight"),
        format_posts(ROUND_POSTS[:3], layout),
    )
    fracas.ingest(table, text)
    table.undo()
    table = fracas.resume(tmp_path / "a.fight")
    assert fracas.ingest(table, text).posts[2].notes == ["it was played, and then undone"]
    assert get_golem_damage(table) == 1
    assert ingest_statuses(table, text, force=[3]) == ["repeated", "repeated", "played"]
    assert (ingest_statuses(table, text), get_golem_damage(table)) == (["repeated"] * 3, 2)


@pytest.mark.parametrize("layout", HEADER_FORMATS)
def test_edit_is_played_only_after_undo(layout):
    table, text = start_stacks_fight(), format_posts(ROUND_POSTS[:3], layout)
    fracas.ingest(table, text)
    reworded_text = text.replace("I attack", "Pell yawns. I attack")
    assert ingest_statuses(table, reworded_text) == ["repeated"] * 3
    edited_text = reworded_text.replace("6 1", "6 6")
    assert ingest_statuses(table, edited_text) == ["repeated", "repeated", "unclear"]
    table.undo()
    assert ingest_statuses(table, edited_text) == ["repeated", "repeated", "played"]
    assert get_golem_damage(table) == 7


@pytest.mark.parametrize("layout", HEADER_FORMATS)
def test_corrected_post_resumes_at_failed_command(layout):
    table = start_stacks_fight()
    text = format_posts([("GM", "damage golem 5; Golem: attack Moht"), *ROUND_POSTS[1:3]], layout)
    assert ingest_statuses(table, text) == ["stopped", "waiting", "waiting"]
    assert ingest_statuses(table, text) == ["stopped", "waiting", "waiting"]
    corrected_text = text.replace("Moht", "Moth")
    assert ingest_statuses(table, corrected_text) == ["played"] * 3
    assert get_golem_damage(table) == 7


@pytest.mark.parametrize("layout", HEADER_FORMATS)
def test_skipped_post_stays_skipped(layout):
    table = start_stacks_fight("end")
    text = format_posts([("Sam", "attack golme"), ROUND_POSTS[2]], layout)
    assert ingest_statuses(table, text, skip=[1]) == ["skipped", "played"]
    assert ingest_statuses(table, text) == ["skipped", "repeated"]


@pytest.mark.parametrize("layout", ["plain", "chat"])
def test_post_missed_earlier_is_not_played_late(layout):
    table, posts = start_stacks_fight(), [*ROUND_POSTS[:3], ("GM", "note onward")]
    fracas.ingest(table, format_posts(posts[:1], layout))
    fracas.ingest(table, format_posts(posts[2:], layout, 2))
    for _ in range(2):
        statuses = ingest_statuses(table, format_posts(posts, layout))
        assert statuses == ["repeated", "unclear", "repeated", "repeated"]


def test_message_added_under_same_chat_header_is_played():
    table, text = start_stacks_fight(), "GM — Today at 3:02 PM\ndamage golem 2\n"
    fracas.ingest(table, text)
    fracas.ingest(table, f"{text}damage golem 2\ndamage golem 3")
    assert get_golem_damage(table) == 7


def test_dice_of_played_post_are_not_reused():
    table = start_stacks_fight("end")
    reply = "Avrae\nAPP\n — 3:15 PM\n@Sam 🎲\nResult: 1d20 (4)\n"
    command = "Sam — 3:14 PM\nattack golem\n!r 1d20\n"
    assert ingest_statuses(table, command) == ["stopped"]
    assert ingest_statuses(table, command + reply) == ["played", "dice"]
    report = fracas.ingest(table, f"{reply}Sam — 3:16 PM\ncheck dex")
    assert list_played_commands(report) == ["Pell: check dex"]


def test_concurrent_paste_is_not_applied_twice(tmp_path, monkeypatch):
    table, text = start_stacks_fight(path=tmp_path / "a.fight"), "GM: damage golem 2"

    def run_after_rival(*arguments):
        monkeypatch.undo()
        fracas.ingest(fracas.resume(tmp_path / "a.fight"), text)
        CommandExecutor.run_command(*arguments)

    monkeypatch.setattr(CommandExecutor, "run_command", run_after_rival)
    with pytest.raises(fracas.Refusal, match="at the same time"):
        fracas.ingest(table, text)
    assert get_golem_damage(table) == 2


def test_interrupted_paste_resumes(monkeypatch):
    table, text = start_stacks_fight(), "GM: damage golem 2; damage golem 3"

    def run_and_interrupt(*arguments):
        monkeypatch.undo()
        CommandExecutor.run_command(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(CommandExecutor, "run_command", run_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        fracas.ingest(table, text)
    fracas.ingest(table, text)
    assert get_golem_damage(table) == 5


def test_preview_is_independent_of_real_dice(tmp_path):
    text = "GM: Golem: attack Moth; end\nSam: attack golem\nKim: attack golem rolled 19\nGM: next"
    reports, logs = [], set()
    for seed in range(6):
        table = start_stacks_fight(path=tmp_path / f"{seed}.fight", seed=seed)
        content = table.save_file.path.read_bytes()
        reports.append(fracas.ingest(table, text, preview=True))
        assert table.save_file.path.read_bytes() == content
        fracas.ingest(table, text)
        logs.add(get_log_text(table))
    assert len(logs) > 1
    assert all(report == reports[0] for report in reports)
    declaration, attack = (post.commands[0] for post in reports[0].posts[:2])
    assert declaration.events == ["Paper Golem will use Fist on Moth"]
    assert "65% to land" in attack.note


def test_preview_omits_partly_typed_roll():
    hero = "{name: Ada, hp: 9, dex: 5, attacks: {name: Axe, damage: 2d6}}"
    encounter = fracas.loads(f"{{rules: nimble, heroes: {hero}, monsters: {{name: Hag, hp: 90}}}}")

    def preview_attack(roll_text):
        text = f"Ada: `attack hag rolled {roll_text}`"
        report = fracas.ingest(fracas.start(encounter, seed=1), text, preview=True)
        return " ".join(report.posts[0].commands[0].events)

    assert "2d6 [4, 2]" in preview_attack("a 2d6 [4, 2]")
    assert "2d6 [4, 2]" in preview_attack("damage 2d6 [4, 2]")
    assert "2d6 [4, " not in preview_attack("a 1d6 [4]")


def test_preview_copy_rolls_other_dice():
    table = start_stacks_fight()
    preview_table = PreviewExecutor(table).table
    assert preview_table.do("damage golem 12d2") != table.do("damage golem 12d2")


def test_whole_fight_runs_from_pasted_posts(tmp_path):
    """The thread grows by a round at a time, with Fracas's updates in it, and is pasted whole."""
    fight, file = tmp_path / "stacks.fight", tmp_path / "thread.txt"
    start_stacks_fight(path=fight)
    thread = (POSTS_DIRECTORY / "discord.txt").read_text(encoding="utf-8")
    rounds = [
        [("GM", "next")],
        [
            ("GM", "Rat 1 lunges at Moth, and the golem swings at Pell.\nWhat do you do?"),
            ("Sam", "I attack the golem.\nSTR: 1d20 ⇒ 18\nDamage: 1d8 ⇒ 3"),
            ("Kim", "Moth stabs rat 1. ||1d20 (5) 1d4 (4)||"),
        ],
        [("Sam", "Ouch. I sacrifice my shield."), ("GM", "next")],
        [
            ("GM", "Golem: attack Pell\nRat 2: attack Moth"),
            ("Sam", "I attack the golem.\nSTR: 1d20 ⇒ 1\nDamage: 1d8 ⇒ 6"),
            ("Kim", "> I attack the golem.\nAnd I shoot the last rat! I rolled 3 and 6."),
        ],
    ]
    for round_index, posts in enumerate([[], *rounds]):
        thread += format_posts(posts, "chat", 21 + 5 * round_index)
        file.write_text(thread, encoding="utf-16")
        result = CliRunner().invoke(main, ["ingest", str(fight), str(file)])
        assert result.exit_code == 0, result.output
        update = fracas.post(fracas.resume(fight), "discord")
        thread += f"Fracas\nAPP\n — Today at 3:{25 + 5 * round_index} PM\n{update}"
    view = fracas.resume(fight).show()
    assert (view.winner, view.round, view["Pell"].hp, view["Moth"].hp) == ("heroes", 3, 30, 30)


def test_command_reports_stop_and_takes_options(tmp_path):
    start_stacks_fight("end", path=tmp_path / "a.fight")

    def run_ingest(*options):
        arguments = ["ingest", str(tmp_path / "a.fight"), "-", *options]
        return CliRunner().invoke(
            main, arguments, "Sam: attack golme\nkimbo: attack golem rolled 2 3"
        )

    assert "would stop at post 1" in run_ingest("--preview").stdout
    assert (run_ingest().exit_code, run_ingest("--skip", "x").exit_code) == (2, 2)
    report = json.loads(run_ingest("--skip", "1", "--author", "kimbo=Kim", "--json").stdout)
    assert [post["status"] for post in report["posts"]] == ["skipped", "played"]


def test_post_ahead_of_its_turn_is_queued():
    table = fracas.start(
        fracas.loads(
            "{rules: passes, table: {autopilot: true}, monsters: {name: Orc, hp: 90, ac: 10}, "
            "heroes: [{name: Una, hp: 9}, {name: Ivo, hp: 9, attacks: {name: Axe, damage: 1d8}}]}"
        ),
        dice=[9, 6, 3],
    )
    text = "Ivo: I attack the orc.\nAttack: 1d20 (15)\nDamage: 1d8 (2)\n"
    assert list_played_commands(fracas.ingest(table, text))[0].startswith("Ivo: queue attack orc")
    assert table.show()["Orc"].hp == 90
    assert ingest_statuses(table, f"{text}Una: end") == ["repeated", "played"]
    assert table.show()["Orc"].hp == 88


def test_second_action_in_round_is_refused_rather_than_queued():
    table = start_stacks_fight("end")
    text = "Sam: attack golem rolled 4 1\nSam: attack golem rolled 5 1"
    assert ingest_statuses(table, text) == ["played", "stopped"]


def test_gm_turn_that_was_not_posted_is_not_ended():
    table = start_stacks_fight("Golem: attack Pell")
    fracas.ingest(table, "Sam: attack golem rolled 4 1")
    assert (table.show().acting[0], get_golem_damage(table)) == ("Paper Golem", 0)


def test_expired_deadline_does_not_preempt_pasted_post():
    table = start_stacks_fight("end", "deadline 1h")
    table.clock = lambda: time.time() + 7200
    fracas.ingest(table, "GM: note still waiting\nSam: attack golem rolled 4 7")
    assert (get_golem_damage(table), table.show().acting) == (7, ["Moth"])


def test_monsters_on_autopilot_need_no_gm_posts():
    table = start_stacks_fight("remove rat 1, rat 2", "order Pell shield never", "autopilot on")
    text = "Sam: I attack the golem. I rolled 4 8\nKim: I shoot the golem. I rolled 6 4\n" * 2
    assert (ingest_statuses(table, text), table.show().winner) == (["played"] * 4, "heroes")
