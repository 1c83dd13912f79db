rules: macchiato
title: The Indexer
note: Nobody has the HD to face it alone in melee. Everyone here comes from the bestiary.
heroes:
  - use: Bertrand
  - use: Quill
  - use: Mother Anise
  - use: Lucan
  - {use: Lamp boy, serves: Lucan}
monsters:
  - use: The Indexer
  - {use: Paper soldier, count: 6}
