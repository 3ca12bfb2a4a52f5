# `fuelgauge generate` makes the folder `data` from this file. `judge` and `verify` can do without that folder.
solution: /submissions/accepted/linear.c
data:
  sample:
    data:
      - mixed:
          in: |
            5
            2 -3 4 -1 2
          ans: "5"
  secret:
    data:
      - small:
          generate: profits.c {seed} 10 -9 9
          count: 3
      - losses: profits.c {seed} 100 -1000 -1
      - large: profits.c {seed} 200000 -1000 1000
      - gains: profits.c {seed} 200000 1000 1000
  invalid_input:
    data:
      no-days:
        in: "0\n\n"
      too-few:
        in: "2\n1"
  invalid_output:
    data:
      empty-stretch:
        in: "1\n-5"
        out: "0"
