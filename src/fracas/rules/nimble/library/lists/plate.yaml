# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Plate Armor
features:
  - name: Rusty Plate
    set: {armor: '10'}
    values: {body_armor: 10}
  - name: Half Plate
    set: {armor: '14'}
    values: {body_armor: 14}
  - name: Full Plate
    set: {armor: '18'}
    values: {body_armor: 18}
  - name: Mithril Plate
    set: {armor: '22'}
    values: {body_armor: 22}
