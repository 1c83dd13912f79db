# See web/library/ability_templates.yaml.

hero:
  Reaction that reduces damage: {reaction: true, ap: 2}
  Counterattack: {reaction: true, ap: 2}
