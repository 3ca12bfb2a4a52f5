"""The sum of each start of a sequence of length n."""

sums = [0]
for index in range(int(input())):
    sums.append(sums[-1] + index % 10)
print(sums[-1])
