"""What `ingest` finds in pasted posts: authors, commands and dice."""

import pytest
from posts.ingest_helpers import (
    POSTS_DIRECTORY,
    get_log_text,
    list_played_commands,
    list_statuses,
    start_stacks_fight,
)

import fracas
from fracas.posts.ingest.dice_results import format_rolls
from fracas.posts.ingest.markup import normalize_paste
from fracas.posts.ingest.reader import MAX_PASTE_LENGTH, MAX_POST_COUNT, split_segments
from fracas.posts.markups import MARKUPS

LAYOUT_FILES = sorted(POSTS_DIRECTORY.glob("*.txt"))


@pytest.fixture
def table():
    """The fight at the heroes' step, with no attack declared."""
    return start_stacks_fight("end")


@pytest.mark.parametrize("file", LAYOUT_FILES, ids=lambda file: file.stem)
def test_each_layout_plays_same_round_once(file):
    table, text = start_stacks_fight(), file.read_text(encoding="utf-8")
    report = fracas.ingest(table, text)
    assert {"stopped", "unclear"}.isdisjoint(list_statuses(report)), report
    expected_table = start_stacks_fight(
        "Golem: attack Pell",
        *['declare "the shelf behind it is tipping"'] * ("tipping" in text),
        "end",
        "Pell: attack golem rolled 4 7",
        "Moth: attack golem with sling rolled 6 5",
    )
    assert get_log_text(table) == get_log_text(expected_table)
    aged_text = text.replace("Today", "Yesterday").replace("5 minutes ago", "Jan 10, 2027")
    assert set(list_statuses(fracas.ingest(table, aged_text))) <= {"repeated", "no commands"}
    assert get_log_text(table) == get_log_text(expected_table)


@pytest.mark.parametrize(
    "header",
    [
        "{} — 01/10/2027 3:14 PM\n",
        "{}\nRole icon, Players\n — Yesterday at 15:14\n",
        "{}  3:14 PM\n",
        "{} [3:14 PM]\n",
        "{} (Jan 10, 2027 3:14 PM): ",
        "[2027-01-10 15:14:07] {}: ",
        "[10/01/2027 15:14] {}\n",
        "[15:14] <{}> ",
        "10/01/2027, 15:14 - {}: ",
        "{} | 2027-01-10 15:14:00 UTC | #3\n",
        "Post by {} on Jan 10, 2027 15:14:12 GMT\n",
        "{} Jan 10, 2027, 03:14 pm\n",
        "<{}> ",
        "**{}:** ",
        "{} |\n\n",
    ],
)
def test_header_separates_authors(table, header):
    text = "".join(
        f"{header.format(name)}attack golem rolled 2 1\n" for name in ("Sam", "Guest", "Kim")
    )
    report = fracas.ingest(table, text, authors={"Guest": "nobody"})
    assert [(post.player, post.status) for post in report.posts] == [
        ("Sam", "played"),
        ("nobody", "skipped"),
        ("Kim", "played"),
    ]


@pytest.mark.parametrize(
    ("text", "expected_rolls"),
    [
        ("Attack: 1d20 + 5 ⇒ (12) + 5 = 17", "attack 1d20 [12] = 17"),
        ("to hit: 1d20 − 1 ⇒ (5) − 1 = 4, fail", "attack 1d20 [5] = 4"),
        (
            "Shot: 1d20 ⇒ 18 Damage: 2d8 + 1 ⇒ (7, 7) + 1 = 15",
            "a 1d20 [18], damage 2d8 [7, 7] = 15",
        ),
        ("**Result**: 1d20 (**20**) + 3\n**Total**: 23", "a 1d20 [20] = 23"),
        ("2d20kl1 (~~17~~, 5) = `5`", "a 2d20 [17, 5]"),
        ("'damage', ` 9 ` ⟵ [4, 3] 2d6 + 2", "damage 2d6 [4, 3] = 9"),
        ("Sam Roll: [12] Result: 14 Reason: Dex save", "save [12] = 14"),
        ("Pell rolled 17 using 1d20+5.  Attack.", "attack 1d20 [12] = 17"),
        ("Pell rolled 9 using 2d6+2 with rolls of 4,3.", "a 2d6 [4, 3] = 9"),
        ("damage (2d6+2)[9]", "damage 2d6 = 9"),
        ("Bow attack (1d20 + 7): 17 + 7 = 24", "attack 1d20 [17] = 24"),
        ("rolling 1d20+5\n(12)+5\n= 17", "a 1d20 [12] = 17"),
        ("d20 = 7, d20 = 15", "a 2d20 [7, 15]"),
        ("17 to hit, 9 damage", "attack = 17, damage = 9"),
        ("Attack: 17\nDamage: 9", "attack = 17, damage = 9"),
        ("I rolled a 12 and a 5!", "12 5"),
        ("My axe does 1d8, and I have 12 HP.", ""),
    ],
)
def test_dice_result_is_read(text, expected_rolls):
    segments = split_segments((line, False) for line in normalize_paste(text))
    assert format_rolls([segment.roll for segment in segments if segment.roll]) == expected_rolls


@pytest.mark.parametrize(
    ("text", "expected_command"),
    [
        ("Kim: ATTACK RAT 2", "Moth: attack Rat 2"),
        ("Kim: !attack rat 2 with sling", "Moth: attack Rat 2 with Sling"),
        ("Kim: Moth grins. Attack the golem.", "Moth: attack Paper Golem"),
        ("Kim: attack the big golem with my trusty sling", "Moth: attack Paper Golem with Sling"),
        ("Kim: I'll shoot rat 1", "Moth: attack Rat 1 with Sling"),
        ("Kim: As rat 1 bites Pell, I stab the golem!", "Moth: attack Paper Golem"),
        ("Kim: Moth ducks, then fires at rat 2.", "Moth: attack Rat 2 with Sling"),
        ("Kim: She steps up to attack the golem", "Moth: attack Paper Golem"),
        ("Kim: I cast wall of bones.", 'Moth: cast "wall of bones"'),
        ("Kim: I fire at rat 1 (rolled 6, 5)", "Moth: attack Rat 1 with Sling rolled 6 5"),
        ("Kim — 3:14 PM\nhm\n[3:15 PM]attack rat 1", "Moth: attack Rat 1"),
        ("Kim: I flee!", "Moth: flee"),
        ("Kim: I end my turn", "Moth: end"),
        ("Kim: I climb the shelf. DEX check: 1d20 (3)", "Moth: check dex rolled check 1d20 [3]"),
        ("Kim: I attack rat 1. `attack rat 2`", "Moth: attack Rat 2"),
        (
            "Kim: I stab the golem with advantage, alongside Pell",
            "Moth: attack Paper Golem alongside Pell with advantage",
        ),
    ],
)
def test_command_is_found(table, text, expected_command):
    assert list_played_commands(fracas.ingest(table, text)) == [expected_command]


@pytest.mark.parametrize(
    ("text", "expected_status"),
    [
        ("Sam: Can I attack the golem?", "unclear"),
        ("Sam: I don't attack the golem.", "unclear"),
        ("Sam: If it moves, I attack the golem.", "unclear"),
        ("Sam: Pell smashes the golem!", "unclear"),
        ("Sam: Moth attacks the golem.", "unclear"),
        ("Sam: (OOC: I attack the golem tomorrow)", "unclear"),
        ("Sam: atack golem", "unclear"),
        ("Sam: Cast iron would not burn.", "unclear"),
        ("Sam: 1d20 (12)", "unclear"),
        ("Sam: Pell casts a glance at Moth.", "no commands"),
        ('Sam: "Attack the golem!" he cries.', "no commands"),
        ("Sam: The golem attacks Pell.", "no commands"),
        ("Sam: That was a fine attack, Moth.", "no commands"),
        ("Sam: no", "no commands"),
        ("Sam: see you at 6:00", "no commands"),
        ("Sam: agreed\n> attack golem", "no commands"),
        ("Sam: agreed\n>>> so then\nattack golem", "no commands"),
        ("Sam: > attack golem", "no commands"),
        ("Sam: Kim said I attack the golem", "unclear"),
        ("GM: The golem will make a fist attack on Pell.", "unclear"),
        ("Sam: [quote]attack golem", "no commands"),
        ("Sam: <blockquote><p>attack golem</p></blockquote>", "no commands"),
        ("Sam: [s]attack golem[/s]", "no commands"),
        ("Sam: so\nKim wrote:\nattack golem\n\nGood luck.", "no commands"),
        ("Sam: so\nKim wrote:\nHere goes.\n\nattack golem\n\nGood luck.", "unclear"),
        ("GM: Pell attacks the golem, and the golem hits Pell.", "no commands"),
        ("GM: Next, the lamp gutters. Finish him! Add that to your notes.", "unclear"),
        ("Guest: great thread", "no commands"),
    ],
)
def test_non_command_changes_nothing(table, text, expected_status):
    report = fracas.ingest(table, text)
    assert (list_statuses(report), table.read_last_step().number) == ([expected_status], 1)


@pytest.mark.parametrize(
    ("text", "expected_reason"),
    [
        ("Sam — 3:14 PM\nMoth: attack golem", "Sam does not run Moth"),
        ("Sam — 3:14 PM\nGM: damage golem 20", "unknown combatant 'GM'"),
        ("Sam — 3:14 PM\ndamage golem 20", "only the GM"),
        ("Sam — 3:14 PM\nforce attack golem", "only the GM"),
        ("Sa — 3:14 PM\nattack golem", "'Sa' is not a known player"),
        ("Not the GM — 3:14 PM\nfinish", "is not a known player"),
        ("Sam — 3:14 PM\nattack golme", "golme"),
        ("Sam — 3:14 PM\nI attack a rat.", "could be Rat 1 or Rat 2"),
        ("Sam — 3:14 PM\nattack golem\n[dice=Axe]1d20[/dice]", "found no result"),
        ("Sam — 3:14 PM\nattack golem\n1d20 + 2 ⇒ (3) + 2 = 5", "the sheet gives"),
        ("Sam — 3:14 PM\nPell does a cartwheel.\n1d20 (5)", "no command was understood"),
        ("Sam — 3:14 PM\n" + "note hi\n" * 51, "at most 50 commands"),
        ("attack golem", "it has no author"),
    ],
)
def test_failure_stops_later_posts(table, text, expected_reason):
    report = fracas.ingest(table, f"{text}\nKim — 3:20 PM\nattack golem")
    assert (list_statuses(report), table.read_last_step().number) == (["stopped", "waiting"], 1)
    assert expected_reason in str(report.posts[0])


@pytest.mark.parametrize("markup", MARKUPS)
@pytest.mark.parametrize("header", ["", "GM: ", "GM — 3:30 PM\n", "Fracas\nAPP\n — 3:30 PM\n"])
def test_fracas_update_is_not_replayed(markup, header):
    table = start_stacks_fight("Golem: attack Pell", "end", "Pell: attack golem rolled 19")
    reply = "Sam — 3:31 PM\nno" if "—" in header else "Sam: no"
    report = fracas.ingest(table, f"{header}{fracas.post(table, markup)}\n{reply}")
    assert list_played_commands(report) == ["no"]
    assert set(list_statuses(report)) <= {"no commands", "played"}


@pytest.mark.parametrize(
    ("reply", "is_shield_broken"),
    [
        ("shield", True),
        ("Yes!", True),
        ("I sacrifice my shield.", True),
        ("No, I keep my shield", False),
    ],
)
def test_reply_answers_open_question(reply, is_shield_broken):
    table = start_stacks_fight("Golem: attack Pell", "end", "Pell: attack golem rolled 19")
    fracas.ingest(table, f"Kim: no\nSam: {reply}")
    assert table.show().questions == []
    assert ("shield breaks" in get_log_text(table)) == is_shield_broken


@pytest.mark.parametrize(
    "text",
    [
        "Both rats attack Moth, and the golem is going to attack Pell.",
        "Rat 1 and Rat 2 lunge at Moth! The golem swings at Pell.",
    ],
)
def test_gm_prose_declares_for_several_monsters(text):
    assert list_played_commands(fracas.ingest(start_stacks_fight(), f"GM: {text}")) == [
        "Rat 1: attack Moth",
        "Rat 2: attack Moth",
        "Paper Golem: attack Pell",
    ]


def test_unusual_names_are_found_in_prose():
    table = start_stacks_fight("rename golem to Żółw D'Arcy", "rename Pell to Zoë", "end")
    report = fracas.ingest(table, "Zoe\u0308: \x1b[32mZoë swings at D’Arcy’s head.\x1b[0m")
    assert list_played_commands(report) == ["Zoë: attack Żółw D'Arcy"]


def test_attack_without_target_goes_to_only_enemy():
    table = start_stacks_fight("remove rat 1, rat 2", "end")
    assert list_played_commands(fracas.ingest(table, "Sam: I attack!\nKim: attack")) == [
        "Pell: attack Paper Golem",
        "Moth: attack Paper Golem",
    ]


def test_dice_post_answers_request_for_dice(table):
    table.do("dice Sam faces")
    fracas.ingest(table, "Sam: attack golem")
    fracas.ingest(table, "Sam: STR: 1d20 (4)\nSam: 7")
    assert table.show()["Paper Golem"].hp == 17


def test_rolls_listed_together_are_dealt_to_commands():
    table = fracas.start(
        fracas.loads(
            "{rules: passes, monsters: {name: Orc, hp: 90, ac: 10}, heroes: {name: Una, hp: 9, "
            "extra_attacks: 1, attacks: {name: Axe, bonus: 0, damage: 1d8}}}"
        ),
        dice=[20, 1],
    )
    text = "Una: attack orc; attack orc; end\n1d20 (3)\n1d8 (8)\n1d20 (15)\n1d8 (2)"
    assert list_statuses(fracas.ingest(table, text)) == ["played"]
    assert table.show()["Orc"].hp == 88


def test_alias_is_remembered_but_not_by_preview(table):
    text = "xX_axe_Xx: attack golem rolled 4 7"
    assert fracas.ingest(table, text, True, {"xX_axe_Xx": "pell"}).stopped_at is None
    assert fracas.ingest(table, text).unknown_authors == ["xX_axe_Xx"]
    fracas.ingest(table, "", authors={"XX_AXE_XX": "pell"})
    assert list_statuses(fracas.ingest(table, text)) == ["played"]


@pytest.mark.parametrize(
    ("text", "options", "expected_message"),
    [
        ("a" * (MAX_PASTE_LENGTH + 1), {}, "at most 500,000 characters"),
        ("Sam: hi\n" * (MAX_POST_COUNT + 1), {}, "at most 1,000 posts"),
        ("\ufdfa" * 30_000, {}, "at most 500,000 characters, got 540,000"),
        ("a\n" * 50_001, {}, "at most 50,000 lines"),
        (("Sam: " + "a; " * 5001 + "\n") * 2, {}, "at most 10,000 sentences"),
        ("Sam: hi", {"skip": [2]}, "no post 2"),
        ("Sam: hi", {"authors": {"Guest": "Golem"}}, "unknown player or hero"),
        (b"Sam: hi", {}, "must be a string"),
    ],
    ids=["length", "post count", "expansion", "lines", "sentences", "post number", "alias", "type"],
)
def test_invalid_request_is_refused(table, text, options, expected_message):
    with pytest.raises(fracas.BadInput, match=expected_message):
        fracas.ingest(table, text, **options)
