"""Conversion of monsters and characters from external formats to Nimble sheets."""

from fracas.contract.character_block import CharacterBlock
from fracas.contract.outside import GradedBlock, Mappings
from fracas.rules.nimble.importer.character import convert_character
from fracas.rules.nimble.importer.monster import convert_stat_block

MAPPINGS = Mappings(blocks={GradedBlock: convert_stat_block, CharacterBlock: convert_character})
