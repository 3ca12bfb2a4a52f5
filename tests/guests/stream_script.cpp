// Reads its input with random extractions and reports each. With an argument it goes through a locale of its own,
// which behaves the same and turns the short cuts off.
#include <bits/stdc++.h>
using namespace std;

template <class Value> void echo(istream &in, ostream &out) {
    Value value{};
    in >> value;
    out << value;
}

int main(int count, char **) {
    stringstream copy;
    if (count > 1) {
        for (int letter; (letter = getchar()) != EOF;) copy.put(letter);
        copy.imbue(locale(locale::classic(), new numpunct<char>));
        cout.imbue(copy.getloc());
    }
    istream &in = count > 1 ? copy : cin;
    mt19937 random;
    for (string line; !in.eof(); cout << ' ' << in.rdstate() << '\n', in.clear(in.rdstate() & ios::eofbit)) {
        char word[8] = "";
        switch (random() % 17) {
        case 0: echo<int>(in, cout); break;
        case 1: echo<unsigned>(in, cout); break;
        case 2: echo<long long>(in, cout); break;
        case 3: echo<unsigned long long>(in, cout); break;
        case 4: echo<short>(in, cout); break;
        case 5: echo<long>(in, cout); break;
        case 6: case 7: case 8: echo<double>(in, cout << setprecision(random() % 22)); break;
        case 9: echo<string>(in, cout); break;
        case 10: echo<char>(in, cout); break;
        case 11: in >> word, cout << word; break;
        case 12: getline(in, line, random() % 2 ? '\n' : '7'), cout << line; break;
        case 13: if (in.get() != EOF && in.peek() != EOF) in.unget(); break;
        case 14: in >> (random() % 9 ? dec : hex) >> (random() % 9 ? skipws : noskipws); break;
        case 15: cout << (random() % 9 ? dec : hex) << (random() % 9 ? noshowpos : showpos) << setw(random() % 9) << 1; break;
        case 16: cout << (random() % 4 ? fixed : defaultfloat) << ldexp(int(random()) % 999, int(random() % 120) - 90) << flush;
        }
    }
}
