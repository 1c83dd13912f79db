# See web/library/ability_templates.yaml.

monster:
  Charges: {spend: {charges: 1}, heal: 1d6}
