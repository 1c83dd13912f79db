# See web/library/ability_templates.yaml.

anyone:
  Reaction that reduces damage: {cost: reaction}
  Counterattack: {cost: reaction}
  Aura: {effect: [{within: 10, add: {damage: 1}}]}
