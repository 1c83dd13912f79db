rules: flarefall
title: The salt road
note: On a map. The foremen shoot from the wrecks, and every metre of the way there costs AP.
map: |
  ................
  ..o.......oo....
  .......::.......
  ...o...::....o..
  ................
  ..##......o..##.
  ................
heroes:
  - {use: Dune, at: D3}
  - {use: Kestrel, at: B2}
  - {use: Pim, at: C4}
  - {use: Doc Marrow, at: B5}
monsters:
  - {use: Foreman, count: 3, at: [M2, O4, L6]}
  - {use: Scavenger, count: 6, at: K4}
