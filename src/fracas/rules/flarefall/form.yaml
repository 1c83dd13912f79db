# See sheets/form.yaml.

FlareFallCombatantSheet:
  First:
    threshold: Threshold | The damage that costs 1 HP.
    vigor: Vigor
    speed: Speed
  Stats:
    technique: Technique
    presence: Presence
    luck: Luck
    initiative: Initiative | Added to Speed.
  Loadout:
    hands: Hands
    holding: Holding | As many weapons as fit, unless given.
    items: Other things carried

FlareFallHeroSheet:
  First:
    hp: HP | 3 + Vigor, unless given.
    technique: Technique
    presence: Presence
    luck: Luck
  Defences:
    wounds: Wounds
    sidestep: Offered a sidestep | Usually at Speed 5.

FlareFallMonsterSheet:
  First:
    actions: Actions in a turn
  Size and movement:
    move: Move | Metres for an action.

FlareFallAbilitySheet:
  First:
    damage: Damage | Its dice explode.
    range: Range | In metres; blank for close combat.
    ap: AP cost
    melee: Melee | It adds Vigor.
  Targets:
    thrown: Thrown range | In metres.
  Limits:
    hands: Hands needed
    ammo: Shots to a load
    needs: Needs an attribute
  Trigger:
    reaction: Is a reaction

EffectSheet:
  First:
    defense: Threshold change
  Speed and actions:
    actions: More AP or actions
