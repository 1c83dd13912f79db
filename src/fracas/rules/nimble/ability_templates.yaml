# See web/library/ability_templates.yaml.

hero:
  Reaction that reduces damage: {cost: reaction}
  Counterattack: {cost: reaction}
