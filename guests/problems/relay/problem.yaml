# The first pass turns a number into at most six characters. The second sees only those, and turns them back.
problem_format_version: 2025-09
name: Relay
type: [multi-pass, scoring]
constants:
  longest: 6
