"""Counts the creatures that import with no combat rule left as a note, spells included.

Usage: python benchmarks/import_coverage.py FILE...
"""

import sys
from collections import Counter

import fracas

LISTED_NOTE_COUNT = 8


def main() -> None:
    for path in sys.argv[1:]:
        creatures = fracas.import_creatures(path).creatures
        whole_count = sum(
            creature.sheet is not None and not creature.combat_notes for creature in creatures
        )
        print(f"{path}: {whole_count} of {len(creatures)} ({whole_count / len(creatures):.1%})")
        titles = Counter(title for creature in creatures for title in creature.combat_notes)
        common_titles = titles.most_common(LISTED_NOTE_COUNT)
        print("  commonest notes:", ", ".join(f"{title} {n}" for title, n in common_titles))


if __name__ == "__main__":
    main()
