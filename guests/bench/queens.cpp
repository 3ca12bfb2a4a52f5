// Backtracking.
#include <bits/stdc++.h>
using namespace std;

int size_of_board = 12;
bool column_taken[32], rising_taken[32], falling_taken[32];

int placements(int row) {
    int count = row == size_of_board;
    for (int column = 0; row < size_of_board && column < size_of_board; column++) {
        bool &a = column_taken[column], &b = rising_taken[row + column], &c = falling_taken[row - column + size_of_board];
        if (a || b || c) continue;
        a = b = c = true;
        count += placements(row + 1);
        a = b = c = false;
    }
    return count;
}

int main() { cout << placements(0) << '\n'; }
