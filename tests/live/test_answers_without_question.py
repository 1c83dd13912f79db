"""An answer that arrives when no question is open."""

import pytest

from fracas.testing.scripted import Scripted

ENCOUNTER = "rules: flarefall\nheroes: {name: Juno, speed: 3}\nmonsters: {name: Hound, hp: 3}"


@pytest.mark.parametrize("command", ["yes", "Juno: no", "No thanks"])
def test_it_is_refused_as_an_answer(command):
    assert "answers a question" in Scripted(ENCOUNTER).expect_refusal(command)
