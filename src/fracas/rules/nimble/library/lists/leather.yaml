# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Leather Armor
features:
  - name: Cheap Hides
    set: {armor: 3+DEX}
    values: {body_armor: 3}
  - name: Ox Hide
    set: {armor: 4+DEX}
    values: {body_armor: 4}
  - name: Hard Leather
    set: {armor: 5+DEX}
    values: {body_armor: 5}
  - name: Wyrmhide
    set: {armor: 6+DEX}
    values: {body_armor: 6}
