wrong_answer/octal.c:
  score: 40
  secret/1-small:
    permitted: [AC]
