# Find a number from 1 to 100 in seven guesses. The interactor answers each with <, > or =.
problem_format_version: 2025-09
name: Guess
type: interactive
