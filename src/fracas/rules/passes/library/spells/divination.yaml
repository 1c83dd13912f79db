# This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of
# the Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The
# SRD 5.1 is licensed under the Creative Commons Attribution 4.0 International License available at
# https://creativecommons.org/licenses/by/4.0/legalcode. Its rules are restated here as data.
name: Divination
features:
  - name: Guidance
    rank: 0
    abilities:
      - concentration: true
        target: ally
        effect: {name: Guidance, add: {check: 1d4}, once: true}
        until: 1 minute
  - name: True Strike
    rank: 0
    abilities:
      - range: 30
        concentration: true
        target: enemy
        until: end of user's next turn
        effect: {only_with_user: true, once: true, advantage: attack against}
  - {name: Comprehend Languages, rank: 1, combat: false}
  - {name: Detect Evil and Good, rank: 1, combat: false}
  - {name: Detect Magic, rank: 1, combat: false}
  - {name: Detect Poison and Disease, rank: 1, combat: false}
  - name: Hunter's Mark
    rank: 1
    abilities:
      - cost: bonus action
        range: 90
        concentration: true
        target: enemy
        effect: {name: Marked quarry, unique: true}
        do:
          target: self
          until: end of fight
          effect:
            name: Hunting
            abilities:
              - name: Quarry damage
                when: hit
                if: using weapon and target is my marked quarry
                damage: 1d6
              - name: Move the mark
                cost: bonus action
                target: enemy
                range: 90
                requires: count(it is my marked quarry and standing) = 0
                until: end of fight
                effect: {name: Marked quarry, unique: true}
        until: end of fight
        if_target: visible
  - {name: Identify, rank: 1, combat: false}
  - {name: Speak with Animals, rank: 1, combat: false}
  - {name: Augury, rank: 2, combat: false}
  - {name: Detect Thoughts, rank: 2, combat: false}
  - {name: Find Traps, rank: 2, combat: false}
  - {name: Locate Animals or Plants, rank: 2, combat: false}
  - {name: Locate Object, rank: 2, combat: false}
  - name: See Invisibility
    rank: 2
    abilities:
      - target: self
        effect: {name: See Invisibility, adjust: sees invisible}
        until: end of fight
  - {name: Clairvoyance, rank: 3, combat: false}
  - {name: Tongues, rank: 3, combat: false}
  - {name: Arcane Eye, rank: 4, combat: false}
  - {name: Divination, rank: 4, combat: false}
  - {name: Locate Creature, rank: 4, combat: false}
  - {name: Commune, rank: 5, combat: false}
  - {name: Commune With Nature, rank: 5, combat: false}
  - {name: Contact Other Plane, rank: 5, combat: false}
  - {name: Legend Lore, rank: 5, combat: false}
  - {name: Scrying, rank: 5, combat: false}
  - {name: Telepathic Bond, rank: 5, combat: false}
  - {name: Find the Path, rank: 6, combat: false}
  - name: True Seeing
    rank: 6
    abilities:
      - target: ally
        effect: {name: True Seeing, adjust: {truesight: 120}}
        until: end of fight
  - name: Foresight
    rank: 9
    abilities:
      - cost: 1 minute
        target: ally
        effect:
          name: Foresight
          advantage: [attack, check, save]
          disadvantage: attack against
        until: end of fight
