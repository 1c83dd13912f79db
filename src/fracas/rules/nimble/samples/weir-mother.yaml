rules: nimble
title: The Weir Mother
note: A legendary monster, who acts after every hero. Everyone here comes from the bestiary.
heroes:
  - use: Brannoch
  - use: Sefa
  - use: Ondry
  - use: Hazel
monsters:
  - use: The Weir Mother
  - {use: Bilge rat, count: 4}
