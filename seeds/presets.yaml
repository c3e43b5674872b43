coding:
  - description: Version control that only reads
    result: ALLOWED
    commands: [git status]
