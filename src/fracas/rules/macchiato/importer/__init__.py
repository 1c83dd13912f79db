"""Converts one-line stat blocks to Macchiato Monsters sheets."""

from fracas.contract.outside import Mappings
from fracas.rules.macchiato.importer.stat_lines import convert_stat_line, is_continuation_line

MAPPINGS = Mappings(stat_line=convert_stat_line, carries_on=is_continuation_line)
