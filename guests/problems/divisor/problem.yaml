# Print any divisor of N but 1 and N. The legacy format, with groups, scores and a checker.
name: Divisor
type: scoring
validation: custom
limits:
  time_multiplier: 2
