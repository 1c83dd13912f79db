# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Shepherd
features:
  - name: Keeper of Life & Death
    schools: [radiant, necrotic]
  - name: Searing Light
    pools: [{name: searing light, max: WIL}]
    abilities:
      - spend: {searing light: 1}
        reach: 6
        if_target: target is undead or target is bloodied
        damage: WIL d8
        type: radiant
      - name: Healing Light
        spend: {searing light: 1}
        reach: 6
        if_target: dying
        heal: WIL d8
  - name: Mana and Unlock Tier 1 Spells
    level: 2
    set: {tier: {by_level: {2: 1, 4: 2, 6: 3, 8: 4, 10: 5, 12: 6, 14: 7, 16: 8, 18: 9}}}
  - name: Lifebinding Spirit
    level: 2
    spells: [Lifebinding Spirit]
  - name: Master of Twilight
    level: 3
    combat: false
  - name: Revitalizing Blessing
    level: 17
    note: The player confirms that a healing die showed 6 or more.
    abilities:
      - when: healed
        who: [self, ally]
        if: attacker is self and amount >= 6 and subject wounds > 0
        per_round: 1
        optional: true
        target: subject
        lose: {wounds: 1}
  - name: Twilight Sage
    level: 20
    note: With Guiding Spirit, an assist or a vortex makes a target glow only if its two dice total 12.
    values: {spirit_dice: 1}
choices:
  - name: Subclass
    levels: [3]
    options:
      - name: Luminary of Mercy
        aliases: [Mercy]
        features:
          - name: Merciful Healing
            level: 3
            abilities:
              - {when: about to heal, if: defender is dying, quiet: true, set_amount: 2*amount}
              - name: Merciful Spirit
                cost: free
                per_round: 1
                requires: dying and spirit > 0
                target: self
                grants: spirit action
          - name: Life is Beautiful
            level: 3
            combat: false
          - name: Conduit of Light
            level: 7
            values: {conduit_targets: 1}
            abilities:
              - when: healed
                who: [self, ally]
                if: attacker is self
                spend: {searing light: 1}
                target: self
                one_of:
                  - name: Share Healing
                    target: ally
                    targets: conduit_targets
                    reach: 6
                    if_target: target is not subject
                    heal: amount
                  - name: Share Harm
                    target: enemy
                    targets: conduit_targets
                    reach: 6
                    damage: amount
                    type: radiant
                    ignores_armor: true
          - name: Powerful Healer
            level: 11
            pools: [{name: powerful healer, max: WIL}]
            abilities:
              - modifies: healing
                options:
                  - name: Maximized
                    change: {spend: {powerful healer: 1}, during: {adjust: [maximum healing]}}
                  - name: As Temp HP
                    change:
                      spend: {powerful healer: 1}
                      during:
                        adjust: [maximum healing]
                        abilities:
                          name: Powerful Ward
                          when: about to heal
                          target: defender
                          temp_hp: amount
                          cancel: true
          - name: Empowered Conduit
            level: 15
            values: {conduit_targets: 1}
            abilities: [{when: fight start, quiet: true, gain: {searing light: 1}, expires: true}]
      - name: Luminary of Malice
        aliases: [Malice]
        features:
          - name: Soul Reaper
            level: 3
            abilities:
              - when: hit
                only_with: Searing Light
                quiet: true
                do:
                  target: enemy
                  reach: 6
                  if_target: target is not defender
                  damage: amount
                  type: radiant
                  ignores_armor: true
          - name: Harbinger of Decay
            level: 3
            values: {deathly_spirit: 1}
            abilities:
              - {modifies: spirit attack, options: {name: Deathly, change: {type: necrotic}}}
          - name: Veilwalker's Blessing
            level: 7
            pools: [{name: veilwalker, max: 1}]
            abilities:
              - cost: reaction
                when: down
                spend: {veilwalker: 1}
                set: {hp: 1}
                do:
                  target: enemy
                  reach: 6
                  save: str
                  on_hit:
                    - {if_target: bloodied, target: target, set: {hp: 0}}
                    - {if_target: target hp > target max hp / 2, target: target, set: {hp: target max hp / 2}}
          - name: Deathbringer's Touch
            level: 11
            values: {spirit_damage: STR}
            abilities:
              - when: attack roll
                if: using melee and not using spirit action and defender is bloodied
                per_round: 1
                set_outcome: crit
          - name: Conduit of Death
            level: 15
            abilities: [{when: fight start, quiet: true, gain: {veilwalker: 1}, expires: true}]
  - name: Sacred Grace
    levels: [5, 5, 9, 13]
    options:
      - name: Light Bearer
        abilities: [{when: fight start, quiet: true, gain: {searing light: 1}, expires: true}]
      - name: "Assist Me, My Friend!"
        values: {deathly_spirit: 0, guiding_spirit: 0}
        abilities:
          - when: [hit, miss]
            if: using melee and not using spirit action
            per_round: 1
            quiet: true
            one_of:
              - name: Radiant Assist
                if: hit and spirit > 0
                target: defender
                damage: (spirit_dice)d(spirit die) + WIL + spirit_damage
                type: radiant
                ignores_armor: true
                on_hit: &guidance
                  if: guiding_spirit and rolled - WIL - spirit_damage >= 6*spirit_dice
                  effect: &glowing {name: glowing, advantage: attack against, once: true}
              - name: Necrotic Assist
                if: hit and spirit > 0 and deathly_spirit
                target: defender
                damage: (spirit_dice)d(spirit die) + WIL + spirit_damage
                type: necrotic
                ignores_armor: true
                on_hit: *guidance
      - name: Empowered Companion
        values: {spirit_upcast: 1}
      - name: Hasty Companion
        values: {spirit_reach: 4}
        abilities:
          - modifies: lifebinding spirit
            change: {do: {name: Hasty Companion, target: self, grants: spirit action}}
      - name: Guiding Spirit
        values: {guiding_spirit: 1}
        abilities:
          - when: attack roll
            if: using spirit attack and hit and highest die >= 6
            target: defender
            effect: *glowing
      - name: Illuminate Soul
        pools: [{name: illuminate soul, max: WIL}]
        abilities:
          - spend: {illuminate soul: 1}
            target: enemy
            range: 6
            effect: {advantage: attack against}
            until: 1 round
          - name: Shielding Glow
            spend: {illuminate soul: 1}
            target: ally
            range: 6
            effect: {disadvantage: attack against}
            until: 1 round
      - name: Vengeful Spirit
        values: {guiding_spirit: 0}
        pools: [{name: vortex, max: TIER + spirit_upcast, start: 0}]
        abilities:
          - {requires: spirit > 0, set: {vortex: spirit}, do: {set: {spirit: 0}}}
          - name: Spirit Vortex
            when: turn end
            spend: {vortex: 1}
            optional: false
            quiet: true
            do:
              target: enemy
              targets: all
              reach: 3
              damage: (spirit_dice)d(spirit die) + WIL + spirit_damage
              type: radiant
              ignores_armor: true
              on_hit: *guidance
          - {name: Vortex Ends, modifies: lifebinding spirit, change: {set: {vortex: 0}}}
      - name: Not Beyond MY Reach
        note: The GM revives a creature that died within the round, for 10 healing a Wound.
  - name: Epic Boon
    levels: [19]
    from: [epic-boons]
  - name: Weapon
    levels: [1, 1]
    from: [weapons]
    defaults: [Mace]
    unless: attacks
  - name: Armor
    levels: [1]
    from: [mail, unarmored]
    defaults: {by_level: {1: Rusty Mail, 5: Chain Shirt, 16: Scale Mail}}
  - name: Shield
    levels: [1]
    from: [shields]
    defaults: {by_level: {1: Wooden Buckler, 5: Iron Shield, 16: Tower Shield}}
