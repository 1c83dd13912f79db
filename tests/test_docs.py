"""The documentation's examples run, its links resolve, and it covers every field and option."""

import re
import shlex

import pytest
from helpers import REPOSITORY_ROOT, run_fracas

import fracas
from fracas.rules import find_game, list_built_in_game_ids
from fracas.sheets.effect import EffectSheet

DOC_PAGES = sorted([*REPOSITORY_ROOT.glob("*.md"), *(REPOSITORY_ROOT / "docs").rglob("*.md")])


def read_documentation_page(name):
    return (REPOSITORY_ROOT / name).read_text(encoding="utf-8")


def extract_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", read_documentation_page(page), re.S)


def test_documented_encounters_load():
    texts = [text for page in DOC_PAGES for text in extract_code_blocks(page, "yaml")]
    assert len([fracas.loads(text) for text in texts]) >= 3


def test_readme_tutorial_commands_succeed(tmp_path):
    (tmp_path / "bridge.yaml").write_text(extract_code_blocks("README.md", "yaml")[0])
    for line in extract_code_blocks("README.md", "sh")[1].splitlines():
        process = run_fracas(*shlex.split(line, comments=True)[1:], cwd=tmp_path, input="options\n")
        assert process.returncode == 0, process.stderr


@pytest.mark.parametrize("game", list_built_in_game_ids())
def test_documented_transcript_matches_output(game, tmp_path):
    page = f"docs/games/{game}.md"
    (tmp_path / "fight.yaml").write_text(extract_code_blocks(page, "yaml")[-1], encoding="utf-8")
    lines = extract_code_blocks(page, "fight")[0].splitlines()
    input_text = "".join(f"{line[2:]}\n" for line in lines if line.startswith("> "))
    output = run_fracas("play", "fight.yaml", "--seed", 1, cwd=tmp_path, input=input_text).stdout
    output_lines = iter(output.splitlines())
    for line in (line for line in lines if not line.startswith("> ")):
        assert any(output_line.startswith(line) for output_line in output_lines), line
    assert fracas.resume(tmp_path / "fight.fight").show().over


def test_python_example_runs(capsys):
    exec(extract_code_blocks("docs/python.md", "python")[0], {})
    assert "it is not its turn" in capsys.readouterr().out


@pytest.mark.parametrize(
    "game", [*map(find_game, list_built_in_game_ids())], ids=list_built_in_game_ids()
)
def test_every_field_and_option_is_documented(game):
    pages = ("encounters", "abilities", "mechanics", "positioning", "maps", f"games/{game.id}")
    documentation = "".join(read_documentation_page(f"docs/{page}.md") for page in pages)
    models = (game.options, game.hero_sheet, game.monster_sheet, game.attack_sheet, EffectSheet)
    field_names = [name for model in models for name in model.list_field_names()]
    assert [name for name in field_names if f"`{name}`" not in documentation] == []


@pytest.mark.parametrize("page", DOC_PAGES, ids=lambda page: page.name)
def test_documentation_links_resolve(page):
    for name, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", read_documentation_page(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        if heading:
            titles = re.findall(r"^#+ (.*)", read_documentation_page(target).lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
