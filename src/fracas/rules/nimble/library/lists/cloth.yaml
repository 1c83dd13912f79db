# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Cloth Armor
features:
  - name: Adventurer's Garb
    set: {armor: 2+DEX}
    values: {body_armor: 2}
  - name: Cloth (Minor Enchantment)
    set: {armor: 3+DEX}
    values: {body_armor: 3}
  - name: Cloth (Major Enchantment)
    set: {armor: 4+DEX}
    values: {body_armor: 4}
  - name: Cloth (Epic Enchantment)
    set: {armor: 5+DEX}
    values: {body_armor: 5}
