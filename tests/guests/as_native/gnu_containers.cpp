// Random operations on GCC's containers. The output must be the same as with GCC's own library.
#include <bits/stdc++.h>
#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/priority_queue.hpp>
#include <ext/pb_ds/tree_policy.hpp>
#include <ext/pb_ds/trie_policy.hpp>
#include <ext/rope>
using namespace std;
using namespace __gnu_pbds;
using namespace __gnu_cxx;

int below(int bound) { return rand() % bound; }

template <class Nodes, class MutableNodes, class, class> struct sums {
    typedef int metadata_type;
    virtual Nodes node_begin() const = 0;
    virtual Nodes node_end() const = 0;
    int total() const { return node_begin() == node_end() ? 0 : node_begin().get_metadata(); }
    void operator()(MutableNodes node, Nodes end) {
        auto of = [&](Nodes child) { return child == end ? 0 : child.get_metadata(); };
        const_cast<int &>(node.get_metadata()) = (*node)->second + of(node.get_l_child()) + of(node.get_r_child());
    }
};

template <class Order> void ordered_sets() {
    tree<int, null_type, Order, rb_tree_tag, tree_order_statistics_node_update> set, other;
    for (int step = 0; step < 5000; step++) {
        int key = below(300);
        cout << set.insert(below(300)).second << set.order_of_key(key) << (set.find(key) == set.end()) << ' ';
        if (below(3) == 0 && set.upper_bound(key) != set.end()) set.erase(set.upper_bound(key));
        if (below(3) == 0) cout << set.erase(key);
        if (!set.empty()) cout << *set.find_by_order(below(set.size())) << *set.rbegin() << *--set.end() << '\n';
        if (is_same<Order, less<int>>::value && below(50) == 0) set.split(key, other), cout << other.size(), set.join(other);
    }
    for (int key : decltype(set)(set)) cout << key << ' ';
}

template <class Table> void hash_table() {
    Table table;
    for (int step = 0; step < 5000; step++) {
        int key = below(500);
        cout << (table[below(500)] += step) << table.erase(key) << (table.find(key + 1) == table.end()) << table.size() << '\n';
    }
    for (auto entry : map<int, int>(table.begin(), table.end())) cout << entry.first << entry.second;
}

void heaps() {
    __gnu_pbds::priority_queue<int, greater<int>> heap, other;
    vector<decltype(heap)::point_iterator> places;
    for (int step = 0; step < 2000; step++) {
        places.push_back(heap.push(below(10000)));
        int value = below(10000);
        heap.modify(places[below(places.size())], value);
        if (below(4) == 0) heap.erase(places.back()), places.pop_back(), other.push(step);
    }
    heap.join(other);
    cout << accumulate(heap.begin(), heap.end(), 0) << ' ' << other.size();
    for (auto copy = heap; !copy.empty(); copy.pop()) cout << copy.top() << ' ';
}

void ropes() {
    crope text("rope"), earlier;
    for (int step = 0; step < 3000; step++) {
        int at = below(text.size()), count = below(min<int>(text.size() - at, 90));
        crope part = text.substr(at, count);
        text.erase(at, count / 2);
        text.insert(below(text.size()), part);
        text.push_back('a' + below(26));
        text.replace(below(text.size()), 'X');
        if (step % 500 == 0) earlier = text;
        cout << text[below(text.size())];
    }
    cout << earlier << text.c_str() << '\n';
    rope<int> numbers;
    for (int value = 0; value < 100; value++) numbers.push_back(value);
    numbers.insert(numbers.mutable_begin() + 3, numbers.substr(50, 10));
    numbers.mutable_reference_at(1) = 7;
    for (int value : numbers) cout << value << ' ';
}

template <size_t Size> void bitsets() {
    bitset<Size> bits;
    for (int step = 0; step < 300; step++) {
        bits.set(below(Size));
        bits ^= bits << below(Size + 2);
        bits ^= bits >> below(Size + 2);
        cout << bits << bits.count() << ' ' << bits._Find_first() << ' ' << bits._Find_next(below(Size)) << '\n';
    }
}

int main() {
    ordered_sets<less<int>>(), ordered_sets<less_equal<int>>();
    hash_table<gp_hash_table<int, int>>(), hash_table<cc_hash_table<int, int>>();
    heaps(), ropes();
    bitsets<7>(), bitsets<64>(), bitsets<333>();
    tree<int, int, less<int>, rb_tree_tag, sums> weights;
    for (int step = 0; step < 500; step++) weights.insert({below(99), step}), weights.erase(below(99)), cout << weights.total();
    trie<string, null_type, trie_string_access_traits<>, pat_trie_tag, trie_prefix_search_node_update> words;
    for (const char *word : {"ab", "abc", "b", "abd", "a"}) words.insert(word);
    for (auto range = words.prefix_range("ab"); range.first != range.second; ++range.first) cout << *range.first;
    srand(77);
    cout << rand() << __gcd(12, 18) << __lg(1025LL) << (basic_string<int>{1, 2} < basic_string<int>{1, 3}) << '\n';
}
