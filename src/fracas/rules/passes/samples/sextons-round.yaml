rules: passes
title: The Sexton's round
note: The hounds are quick enough to earn extra passes. Everyone here comes from the bestiary.
heroes:
  - use: Maud
  - use: Finch
  - use: Isidor
  - use: Perpetua
monsters:
  - use: The Sexton
  - {use: Bell hound, count: 3}
