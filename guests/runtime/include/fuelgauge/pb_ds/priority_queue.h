// GCC's `priority_queue`, as a pairing heap.
#pragma once

#include "tags.h"

namespace __gnu_pbds {

template <class _Value, class _Less = std::less<_Value>, class = pairing_heap_tag, class = std::allocator<char>> class priority_queue {
    // A first child's `__before` is its parent.
    struct __node {
        _Value __value;
        __node *__child, *__after, *__before;
    };

public:
    using value_type = _Value;
    using size_type = std::size_t;

    struct point_iterator {
        using iterator_category = std::forward_iterator_tag;
        using value_type = _Value;
        using difference_type = std::ptrdiff_t;
        using pointer = const _Value *;
        using reference = const _Value &;

        __node *__place;

        point_iterator(__node *__given = nullptr) : __place(__given) {}
        reference operator*() const { return __place->__value; }
        pointer operator->() const { return &__place->__value; }
        point_iterator operator++(int) { return detail::__taken(*this, std::next(*this)); }
        bool operator==(const point_iterator &__other) const { return __place == __other.__place; }
        bool operator!=(const point_iterator &__other) const { return __place != __other.__place; }

        point_iterator &operator++() {
            if (__place->__child) return __place = __place->__child, *this;
            while (__place && !__place->__after) {
                while (__place->__before && __place->__before->__after == __place) __place = __place->__before;
                __place = __place->__before;
            }
            return __place = __place ? __place->__after : nullptr, *this;
        }
    };
    using point_const_iterator = point_iterator;
    using iterator = point_iterator;
    using const_iterator = point_iterator;

    priority_queue(const _Less &__order = _Less()) : __less(__order) {}
    priority_queue(const priority_queue &__other) : priority_queue(__other.begin(), __other.end(), __other.__less) {}
    template <class _Iterator> priority_queue(_Iterator __first, _Iterator __last, const _Less &__order = _Less()) : __less(__order) {
        for (; __first != __last; ++__first) push(*__first);
    }
    priority_queue &operator=(priority_queue __other) { return swap(__other), *this; }
    ~priority_queue() { clear(); }

    size_type size() const { return __count; }
    bool empty() const { return !__root; }
    const _Value &top() const { return __root->__value; }
    iterator begin() const { return __root; }
    iterator end() const { return {}; }
    void pop() { erase(__root); }
    void erase(point_iterator __place) { delete __removed(__place.__place), __count--; }
    void swap(priority_queue &__other) { std::swap(__root, __other.__root), std::swap(__count, __other.__count); }

    point_iterator push(const _Value &__value) {
        __node *__new = new __node{__value, nullptr, nullptr, nullptr};
        return __root = __melded(__root, __new), __count++, __new;
    }

    void modify(point_iterator __place, const _Value &__value) {
        __node *__own = __removed(__place.__place);
        __own->__value = __value;
        __root = __melded(__root, __own);
    }

    void join(priority_queue &__other) {
        __root = __melded(__root, detail::__taken(__other.__root, nullptr));
        __count += detail::__taken(__other.__count, 0);
    }

    void clear() {
        for (__count = 0; __root;) {
            __node *__first = __root->__child;
            if (!__first) delete detail::__taken(__root, __root->__after);
            else __root->__child = __first->__after, __first->__after = detail::__taken(__root, __first);
        }
    }

private:
    _Less __less;
    __node *__root = nullptr;
    size_type __count = 0;

    __node *__melded(__node *__a, __node *__b) {
        if (!__a || !__b) return __a ? __a : __b;
        if (__less(__a->__value, __b->__value)) std::swap(__a, __b);
        if ((__b->__after = __a->__child)) __b->__after->__before = __b;
        return __b->__before = __a, __a->__child = __b, __a;
    }

    static __node *__shifted(__node *&__list) {
        if (!__list) return nullptr;
        __node *__first = detail::__taken(__list, __list->__after);
        return __first->__after = __first->__before = nullptr, __first;
    }

    __node *__removed(__node *__own) {
        if (__own == __root) __root = nullptr;
        else (__own->__before->__child == __own ? __own->__before->__child : __own->__before->__after) = __own->__after;
        if (__own->__after) __own->__after->__before = __own->__before;
        __node *__pairs = nullptr, *__heap = nullptr;
        while (__node *__first = __shifted(__own->__child)) {
            __first = __melded(__first, __shifted(__own->__child));
            __first->__after = detail::__taken(__pairs, __first);
        }
        while (__pairs) __heap = __melded(__heap, __shifted(__pairs));
        __root = __melded(__root, __heap);
        return __own->__after = __own->__before = nullptr, __own;
    }
};

} // namespace __gnu_pbds
