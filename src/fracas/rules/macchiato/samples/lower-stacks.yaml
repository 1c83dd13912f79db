rules: macchiato
title: The lower stacks
note: Bookworms lose heart quickly, and a flashy spell tests them all.
heroes:
  - use: Bertrand
  - use: Quill
  - use: Mother Anise
  - use: Lucan
monsters:
  - {use: Bookworm, count: 5}
