// Sorts records by a comparison of its own.
#include <bits/stdc++.h>
using namespace std;

struct Job {
    long long end;
    int start, id;
};

int main() {
    mt19937 random;
    vector<Job> jobs(1000000);
    int next = 0;
    for (Job &job : jobs) job = {(long long)(random() % 100000), int(random() % 1000), next++};
    sort(jobs.begin(), jobs.end(), [](const Job &a, const Job &b) { return tie(a.end, a.start, a.id) < tie(b.end, b.start, b.id); });
    stable_sort(jobs.begin(), jobs.end(), [](const Job &a, const Job &b) { return a.start < b.start; });
    cout << jobs[12345].id << '\n';
}
