// Fails in the way that its argument names. Tests refer to the line numbers.
#include <bits/stdc++.h>

volatile int zero;
int *volatile null;
struct Node { int value; Node *next; };
int divide(int a) { return a / zero; }

int main(int, char **argv) {
    std::string how = argv[1];
    std::vector<int> numbers(3);
    if (how == "divide") zero = divide(7);
    if (how == "read") zero = ((Node *)null)->next->value;
    if (how == "constant") *(int *)nullptr = 1;
    if (how == "memset") memset(null, 0, 1000 + zero);
    if (how == "strlen") zero = strlen((char *)null);
    if (how == "wild") numbers[500000000 + zero] = 1, zero = numbers[zero];
    if (how == "assert") assert(zero);
    if (how == "abort") abort();
    if (how == "throw") zero = numbers.at(5 + zero);
    if (how == "call") ((void (*)())null)();
    if (how == "exit") return 200;
}
