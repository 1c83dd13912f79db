"""Settings and mutators for fuzz tests. `FRACAS_FUZZ=5000 pytest -k fuzz` runs 5000 cases each."""

import json
import os
import re

from boundary_values import BOUNDARY_DICE, OVERFLOW_NUMBERS
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

EDGE_CASE_STRINGS = ["", "0", "-1", "9" * 30, "d0", "1d1", "or", *'²İ\u017f\0\x1b([*\n":']
EDGE_CASE_SCALARS = [None, True, 0, -1, 1.5, 10**30, 1e-320]
EDGE_CASE_VALUES = [*EDGE_CASE_SCALARS, [], {}, [[]], [None], [7], {"a": []}, *EDGE_CASE_STRINGS]
FUZZ_TOKENS = [
    *EDGE_CASE_STRINGS,
    *map(str, OVERFLOW_NUMBERS),
    *BOUNDARY_DICE,
    *"{}]),'!%&|#\t\ud800🎲٣½",
    "ZZZ999",
    "A0",
    "nan",
]
random_generators = st.randoms(use_true_random=True)


def create_fuzz_settings(default_case_count):
    case_count = int(os.environ.get("FRACAS_FUZZ", 0))
    return settings(
        max_examples=case_count or default_case_count,
        derandomize=not case_count,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def iter_container_key_pairs(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from iter_container_key_pairs(data[key])


def fuzz_text_tokens(random, text, extra_tokens=()):
    tokens = re.findall(r"[^\W\d]+|\d+|\W", text)
    for _ in range(random.randint(1, 3)):
        index = random.randrange(len(tokens) + 1)
        pool = random.choice((FUZZ_TOKENS, extra_tokens or FUZZ_TOKENS, tokens or FUZZ_TOKENS))
        token = random.choice(pool)
        replacement = random.choice((token, f" {token} "))
        tokens[index : index + random.randint(0, 2)] = [replacement]
    return "".join(tokens)


def fuzz_and_serialize_json(random, data):
    entries = list(iter_container_key_pairs(data))
    for _ in range(random.randint(1, 3)):
        (container, key), (source, source_key) = random.choice(entries), random.choice(entries)
        value = random.choice([*EDGE_CASE_VALUES, *FUZZ_TOKENS, *[source[source_key]] * 30])
        uses_source_key = isinstance(container, dict) and random.random() < 0.2
        container[source_key if uses_source_key else key] = json.loads(json.dumps(value))
    return json.dumps(data)
