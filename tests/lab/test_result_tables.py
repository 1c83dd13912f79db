"""Tests of the tables and caveats that the terminal, the HTML report and the web share."""

import pytest

import fracas
from fracas.cli.render.simulation import print_simulation_results
from fracas.lab.caveats import list_caveats
from fracas.lab.result_groups import group_party_members
from fracas.lab.result_tables import build_foe_table, build_outcome_table, build_party_table

SHEET_FIELDS = "hp: 5, ac: 10, attacks: {name: Jab, bonus: 3, damage: 1d4}"


@pytest.fixture
def three_side_results():
    encounter = fracas.loads(f"""
        rules: passes
        tactics: plain
        heroes: {{name: Ada, count: 2, {SHEET_FIELDS}}}
        monsters:
          - {{name: Orc, count: 2, {SHEET_FIELDS}}}
          - {{name: Imp, side: cult, {SHEET_FIELDS}}}
    """)
    return fracas.simulate(encounter, fights=20, seed=1)


def test_terminal_and_html_contain_every_cell(three_side_results, capsys, monkeypatch):
    results = three_side_results
    monkeypatch.setenv("COLUMNS", "120")
    print_simulation_results(results)
    terminal_text, html = capsys.readouterr().out, fracas.to_html(results)
    party_table = build_party_table(group_party_members(results, max_individual_count=2))
    for table in (build_outcome_table(results), party_table, build_foe_table(results)):
        for row in table.rows:
            line = next(line for line in terminal_text.splitlines() if line.startswith(row[0].text))
            for cell in row:
                assert cell.text in line and cell.note in line
                assert cell.text in html and cell.note in html and cell.detail in html


def test_side_limit_keeps_party_and_risk_rows(three_side_results):
    table = build_outcome_table(three_side_results, max_side_count=1)
    labels = [row[0].text for row in table.rows if row[0].text != "A draw"]
    assert labels == ["Won by heroes", "A hero goes down", "A hero dies", "The whole party dies"]


def test_stalemate_is_first_caveat():
    encounter = fracas.loads(f"""
        rules: passes
        map: ".#."
        heroes: {{name: Ada, at: A1, {SHEET_FIELDS}}}
        monsters: {{name: Orc, at: C1, note: Surrenders, {SHEET_FIELDS}}}
    """)
    caveats = list_caveats(fracas.simulate(encounter, fights=2, seed=1), max_name_count=6)
    assert caveats[0].startswith("In 100.0% of fights the sides could never meet")
    assert "Left out, notes: Orc." in caveats
