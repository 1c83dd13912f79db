"""Converts 5e stat blocks to `passes` sheets."""

from fracas.contract.outside import D20Block, Mappings
from fracas.rules.passes.importer.creature import convert_stat_block

MAPPINGS = Mappings(blocks={D20Block: convert_stat_block}, as_printed={"adds_bonus": False})
