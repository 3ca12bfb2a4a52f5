// GCC's `tree` and `trie`, as a treap. Searches compare in GCC's order, since programs make multisets with `less_equal`.
#pragma once

#include "tags.h"
#include <string>

namespace __gnu_pbds {

// Every tree knows its order statistics.
template <class, class, class, class> struct null_node_update {
    using metadata_type = null_type;
    template <class _Node, class _End> void operator()(_Node, _End) const {}
};
template <class _Ap, class _Bp, class _Cp, class _Dp> struct tree_order_statistics_node_update : null_node_update<_Ap, _Bp, _Cp, _Dp> {};

namespace detail {

// The root is the left child of a head that stands for the end.
struct __links {
    __links *__child[2] = {}, *__parent = nullptr;
    std::size_t __size = 1;

    static std::size_t __size_of(const __links *__node) { return __node ? __node->__size : 0; }

    __links *__last(int __side) { return __child[__side] ? __child[__side]->__last(__side) : this; }

    __links *__step(int __side) {
        if (__child[__side]) return __child[__side]->__last(!__side);
        __links *__node = this;
        while (__node->__parent && __node->__parent->__child[__side] == __node) __node = __node->__parent;
        return __node->__parent ? __node->__parent : __node;
    }

    void __adopt(int __side, __links *__node) {
        if ((__child[__side] = __node)) __node->__parent = this;
    }
};

template <class _Value> struct __value_node : __links {
    _Value __value;
    explicit __value_node(const _Value &__given) : __value(__given) {}
};

template <class _Value> struct __tree_iterator {
    using iterator_category = std::bidirectional_iterator_tag;
    using value_type = _Value;
    using difference_type = std::ptrdiff_t;
    using pointer = _Value *;
    using reference = _Value &;
    using const_reference = const _Value &;

    __links *__node;

    // Programs read the end by mistake and get zeros from GCC, so the head holds some.
    reference operator*() const { return static_cast<__value_node<_Value> *>(__node)->__value; }
    pointer operator->() const { return &**this; }
    __tree_iterator &operator++() { return __node = __node->__step(1), *this; }
    __tree_iterator &operator--() { return __node = __node->__step(0), *this; }
    __tree_iterator operator++(int) { return {detail::__taken(__node, __node->__step(1))}; }
    __tree_iterator operator--(int) { return {detail::__taken(__node, __node->__step(0))}; }
    bool operator==(const __tree_iterator &__other) const { return __node == __other.__node; }
    bool operator!=(const __tree_iterator &__other) const { return __node != __other.__node; }
};

template <class _Value, class _Metadata> struct __full_node : __value_node<_Value> {
    unsigned __rank = 0;
    _Metadata __metadata{};
    using __value_node<_Value>::__value_node;
};

// The metadata's type is looked up late, since the policy that names it is made from this class.
template <class _Value, class _Owner> struct __node_iterator {
    using value_type = __tree_iterator<_Value>;

    __links *__node;

    value_type operator*() const { return {__node}; }
    __node_iterator get_l_child() const { return {__node->__child[0]}; }
    __node_iterator get_r_child() const { return {__node->__child[1]}; }
    bool operator==(const __node_iterator &__other) const { return __node == __other.__node; }
    bool operator!=(const __node_iterator &__other) const { return __node != __other.__node; }

    template <class _Tree = _Owner> const typename _Tree::metadata_type &get_metadata() const {
        return static_cast<__full_node<_Value, typename _Tree::metadata_type> *>(__node)->__metadata;
    }
};

} // namespace detail

template <class _Key, class _Mapped, class _Less = std::less<_Key>, class _Tag = rb_tree_tag,
          template <class, class, class, class> class _Update = null_node_update, class _Alloc = std::allocator<char>>
class tree;

namespace detail {
template <class _Key, class _Mapped, class _Tree> using __nodes = __node_iterator<typename __entry<_Key, _Mapped>::type, _Tree>;
}

template <class _Key, class _Mapped, class _Less, class _Tag, template <class, class, class, class> class _Update, class _Alloc>
class tree : public _Update<detail::__nodes<_Key, _Mapped, tree<_Key, _Mapped, _Less, _Tag, _Update, _Alloc>>,
                            detail::__nodes<_Key, _Mapped, tree<_Key, _Mapped, _Less, _Tag, _Update, _Alloc>>, _Less, _Alloc> {
    using __links = detail::__links;

public:
    using key_type = _Key;
    using mapped_type = _Mapped;
    using value_type = typename detail::__entry<_Key, _Mapped>::type;
    using size_type = std::size_t;
    using iterator = detail::__tree_iterator<value_type>;
    using const_iterator = iterator;
    using point_iterator = iterator;
    using point_const_iterator = iterator;
    using reverse_iterator = std::reverse_iterator<iterator>;
    using const_reverse_iterator = reverse_iterator;
    using node_iterator = detail::__nodes<_Key, _Mapped, tree>;
    using node_const_iterator = node_iterator;
    using node_update = _Update<node_iterator, node_iterator, _Less, _Alloc>;
    using metadata_type = typename node_update::metadata_type;

    tree() {}
    tree(const _Less &__order) : __less(__order) {}
    template <class _Iterator> tree(_Iterator __first, _Iterator __last) { copy_from_range(__first, __last); }
    tree(const tree &__other) : node_update(__other), __less(__other.__less) { __head()->__adopt(0, __copied(__other.__root())); }
    tree(tree &&__other) noexcept : node_update(__other), __less(__other.__less) { swap(__other); }
    tree &operator=(tree __other) { return swap(__other), *this; }
    ~tree() { clear(); }

    size_type size() const { return __links::__size_of(__root()); }
    bool empty() const { return !__root(); }
    iterator begin() const { return {__head()->__last(0)}; }
    iterator end() const { return {__head()}; }
    reverse_iterator rbegin() const { return reverse_iterator(end()); }
    reverse_iterator rend() const { return reverse_iterator(begin()); }
    node_iterator node_begin() const { return {__root()}; }
    node_iterator node_end() const { return {nullptr}; }
    node_iterator node_begin() { return {__root()}; }
    node_iterator node_end() { return {nullptr}; }

    iterator lower_bound(const _Key &__key) const { return __first_where([&](const _Key &__own) { return !__less(__own, __key); }); }
    iterator upper_bound(const _Key &__key) const { return __first_where([&](const _Key &__own) { return __less(__key, __own); }); }

    iterator find(const _Key &__key) const {
        iterator __found = lower_bound(__key);
        return __found != end() && __less(__key, __key_of(__found.__node)) ? end() : __found;
    }

    iterator find_by_order(size_type __order) const {
        for (__links *__node = __root(); __node;) {
            size_type __before = __links::__size_of(__node->__child[0]);
            if (__order == __before) return {__node};
            __node = __node->__child[__order > __before];
            if (__order > __before) __order -= __before + 1;
        }
        return end();
    }

    size_type order_of_key(const _Key &__key) const {
        size_type __order = 0;
        for (__links *__node = __root(); __node;) {
            bool __is_right = !__less(__key, __key_of(__node));
            if (__is_right) __order += __links::__size_of(__node->__child[0]);
            if (__is_right && !__less(__key_of(__node), __key)) break;
            __order += __is_right;
            __node = __node->__child[__is_right];
        }
        return __order;
    }

    std::pair<iterator, bool> insert(const value_type &__value) {
        const _Key &__key = detail::__entry<_Key, _Mapped>::__key(__value);
        __links *__parent = __head(), *__next = nullptr;
        int __side = 0;
        while (__parent->__child[__side]) {
            __parent = __parent->__child[__side];
            __side = bool(__less(__key_of(__parent), __key));
            if (!__side) __next = __parent;
        }
        if (__next && !__less(__key, __key_of(__next))) return {{__next}, false};
        __node_type *__node = new __node_type(__value);
        static unsigned long long __random = 1;
        __node->__rank = (__random = __random * 6364136223846793005ULL + 1442695040888963407ULL) >> 32;
        __parent->__adopt(__side, __node);
        for (; (__parent = __node->__parent) != __head() && __rank_of(__parent) < __node->__rank; __refreshed(__parent)) {
            __side = __parent->__child[1] == __node;
            __replace(__parent, __node);
            __parent->__adopt(__side, __node->__child[!__side]);
            __node->__adopt(!__side, __parent);
        }
        __refresh_from(__node);
        return {{__node}, true};
    }

    _Mapped &operator[](const _Key &__key) { return insert({__key, _Mapped()}).first->second; }

    iterator erase(iterator __place) {
        if (__place == end()) return __place;
        __links *__node = (__place++).__node;
        __replace(__node, __joined(__node->__child[0], __node->__child[1]));
        __refresh_from(__node->__parent);
        delete static_cast<__node_type *>(__node);
        return __place;
    }

    bool erase(const _Key &__key) {
        iterator __found = find(__key);
        return __found != end() && (erase(__found), true);
    }

    template <class _Test> size_type erase_if(_Test __test) {
        size_type __before = size();
        for (iterator __next = begin(); __next != end();) __next = __test(*__next) ? erase(__next) : std::next(__next);
        return __before - size();
    }

    template <class _Iterator> void copy_from_range(_Iterator __first, _Iterator __last) {
        for (; __first != __last; ++__first) insert(*__first);
    }

    void clear() { __destroy(detail::__taken(__head()->__child[0], nullptr)); }

    void swap(tree &__other) {
        __links *__own = __root();
        __head()->__adopt(0, __other.__root());
        __other.__head()->__adopt(0, __own);
    }

    // Moves the keys above `__key` to `__other`.
    void split(const _Key &__key, tree &__other) {
        __other.clear();
        std::pair<__links *, __links *> __parts = __divided(__root(), __key);
        __head()->__adopt(0, __parts.first);
        __other.__head()->__adopt(0, __parts.second);
    }

    // All of `__other`'s keys lie on one side of this tree's.
    void join(tree &__other) {
        if (!empty() && !__other.empty() && __less(__key_of(__other.begin().__node), __key_of(begin().__node))) swap(__other);
        __head()->__adopt(0, __joined(__root(), detail::__taken(__other.__head()->__child[0], nullptr)));
    }

private:
    using __node_type = detail::__full_node<value_type, metadata_type>;

    struct : __links {
        alignas(value_type) char __zeros[sizeof(value_type)] = {};
    } mutable __head_node;
    mutable _Less __less;

    __links *__head() const { return &__head_node; }
    __links *__root() const { return __head()->__child[0]; }
    static const _Key &__key_of(__links *__node) { return detail::__entry<_Key, _Mapped>::__key(*iterator{__node}); }
    static unsigned __rank_of(__links *__node) { return static_cast<__node_type *>(__node)->__rank; }
    static void __replace(__links *__old, __links *__new) { __old->__parent->__adopt(__old->__parent->__child[1] == __old, __new); }

    template <class _Test> iterator __first_where(_Test __test) const {
        __links *__found = __head();
        for (__links *__node = __root(); __node;) __node = __test(__key_of(__node)) ? (__found = __node)->__child[0] : __node->__child[1];
        return {__found};
    }

    __links *__refreshed(__links *__node) {
        __node->__size = 1 + __links::__size_of(__node->__child[0]) + __links::__size_of(__node->__child[1]);
        node_update::operator()(node_iterator{__node}, node_iterator{nullptr});
        return __node;
    }

    void __refresh_from(__links *__node) {
        for (; __node != __head(); __node = __node->__parent) __refreshed(__node);
    }

    __links *__joined(__links *__left, __links *__right) {
        if (!__left || !__right) return __left ? __left : __right;
        if (__rank_of(__left) > __rank_of(__right)) return __left->__adopt(1, __joined(__left->__child[1], __right)), __refreshed(__left);
        return __right->__adopt(0, __joined(__left, __right->__child[0])), __refreshed(__right);
    }

    std::pair<__links *, __links *> __divided(__links *__node, const _Key &__key) {
        if (!__node) return {};
        bool __stays = !__less(__key, __key_of(__node));
        std::pair<__links *, __links *> __parts = __divided(__node->__child[__stays], __key);
        __links *&__own = __stays ? __parts.first : __parts.second;
        __node->__adopt(__stays, __own);
        __own = __refreshed(__node);
        return __parts;
    }

    static __links *__copied(__links *__node) {
        if (!__node) return nullptr;
        __links *__copy = new __node_type(*static_cast<__node_type *>(__node));
        for (int __side = 0; __side < 2; __side++) __copy->__adopt(__side, __copied(__node->__child[__side]));
        return __copy;
    }

    static void __destroy(__links *__node) {
        if (__node) __destroy(__node->__child[0]), __destroy(__node->__child[1]), delete static_cast<__node_type *>(__node);
    }
};

template <class _String = std::string, int _Least = 0, int _Most = 0, bool = false> struct trie_string_access_traits {};
template <class _Ap, class _Bp, class _Cp, class _Dp> struct trie_prefix_search_node_update : null_node_update<_Ap, _Bp, _Cp, _Dp> {};
template <class _Ap, class _Bp, class _Cp, class _Dp> struct trie_order_statistics_node_update : null_node_update<_Ap, _Bp, _Cp, _Dp> {};

template <class _Key, class _Mapped, class = trie_string_access_traits<>, class = pat_trie_tag,
          template <class, class, class, class> class = null_node_update, class = std::allocator<char>>
struct trie : tree<_Key, _Mapped> {
    using iterator = typename tree<_Key, _Mapped>::iterator;

    std::pair<iterator, iterator> prefix_range(_Key __prefix) const {
        iterator __first = this->lower_bound(__prefix);
        while (!__prefix.empty() && static_cast<unsigned char>(++__prefix.back()) == 0) __prefix.pop_back();
        return {__first, __prefix.empty() ? this->end() : this->lower_bound(__prefix)};
    }
};

} // namespace __gnu_pbds
