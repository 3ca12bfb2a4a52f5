// GCC's hash tables. Their policies for probing and growth are accepted and have no effect.
#pragma once

#include "tags.h"
#include <unordered_map>
#include <unordered_set>

namespace __gnu_pbds {
namespace detail {

struct __ignored {
    __ignored() {}
    template <class _Tp> __ignored(const _Tp &) {}
};

template <class _Key, class _Mapped, class _Hash, class _Equal>
using __chained = typename std::conditional<std::is_same<_Mapped, null_type>::value, std::unordered_set<_Key, _Hash, _Equal>,
                                            std::unordered_map<_Key, _Mapped, _Hash, _Equal>>::type;

} // namespace detail

template <class _Key, class _Mapped, class _Hash = std::hash<_Key>, class _Equal = std::equal_to<_Key>, class...>
struct cc_hash_table : detail::__chained<_Key, _Mapped, _Hash, _Equal> {
    using __base = detail::__chained<_Key, _Mapped, _Hash, _Equal>;
    using point_iterator = typename __base::iterator;
    using point_const_iterator = typename __base::const_iterator;
    using __base::__base;
    void resize(std::size_t __size) { this->reserve(__size); }
};

// Linear probing in a table that is at most half used.
template <class _Key, class _Mapped, class _Hash = std::hash<_Key>, class _Equal = std::equal_to<_Key>, class...> class gp_hash_table {
public:
    using key_type = _Key;
    using mapped_type = _Mapped;
    using value_type = typename detail::__entry<_Key, _Mapped>::type;
    using size_type = std::size_t;

private:
    enum __state : char { __free, __full, __erased };

    struct __slot {
        union {
            value_type __value;
        };
        __state __holds = __free;
        __slot() {}
        ~__slot() {
            if (__holds == __full) __value.~value_type();
        }
    };

public:
    struct iterator {
        using iterator_category = std::forward_iterator_tag;
        using value_type = typename gp_hash_table::value_type;
        using difference_type = std::ptrdiff_t;
        using pointer = value_type *;
        using reference = value_type &;

        __slot *__place, *__end;

        reference operator*() const { return __place->__value; }
        pointer operator->() const { return &__place->__value; }
        iterator operator++(int) { return detail::__taken(*this, std::next(*this)); }
        bool operator==(const iterator &__other) const { return __place == __other.__place; }
        bool operator!=(const iterator &__other) const { return __place != __other.__place; }

        iterator &operator++() {
            while (++__place != __end && __place->__holds != __full) {}
            return *this;
        }
    };
    using const_iterator = iterator;
    using point_iterator = iterator;
    using point_const_iterator = iterator;

    gp_hash_table(_Hash __hash = _Hash(), _Equal __equal = _Equal(), detail::__ignored = {}, detail::__ignored = {}, detail::__ignored = {})
        : __hash_of(__hash), __is_equal(__equal), __slots(new __slot[__least]) {}
    gp_hash_table(const gp_hash_table &__other) : gp_hash_table(__other.__hash_of, __other.__is_equal) {
        __rebuild(__other.__count);
        for (const value_type &__value : __other) insert(__value);
    }
    gp_hash_table &operator=(gp_hash_table __other) { return swap(__other), *this; }

    size_type size() const { return __count; }
    bool empty() const { return !__count; }
    iterator begin() const { return __slots[0].__holds == __full ? __at(&__slots[0]) : ++__at(&__slots[0]); }
    iterator end() const { return __at(__slots.get() + __capacity); }
    void clear() { gp_hash_table(__hash_of, __is_equal).swap(*this); }
    void resize(size_type __wanted) { __rebuild(__wanted / 4 > __count ? __wanted / 4 : __count); }

    iterator find(const _Key &__key) const {
        __slot *__place = __search(__key);
        return __place->__holds == __full ? __at(__place) : end();
    }

    std::pair<iterator, bool> insert(const value_type &__value) {
        iterator __found = find(detail::__entry<_Key, _Mapped>::__key(__value));
        return __found != end() ? std::make_pair(__found, false) : std::make_pair(__at(__add(value_type(__value))), true);
    }

    _Mapped &operator[](const _Key &__key) {
        __slot *__place = __search(__key);
        return (__place->__holds == __full ? __place : __add(value_type(__key, _Mapped())))->__value.second;
    }

    bool erase(const _Key &__key) {
        __slot *__place = __search(__key);
        if (__place->__holds != __full) return false;
        __place->__value.~value_type();
        return __place->__holds = __erased, __count--, true;
    }

    void swap(gp_hash_table &__other) {
        __slots.swap(__other.__slots);
        std::swap(__capacity, __other.__capacity);
        std::swap(__count, __other.__count);
        std::swap(__used, __other.__used);
    }

private:
    static const size_type __least = 8;

    mutable _Hash __hash_of;
    mutable _Equal __is_equal;
    std::unique_ptr<__slot[]> __slots;
    size_type __capacity = __least, __count = 0, __used = 0;

    iterator __at(__slot *__place) const { return {__place, __slots.get() + __capacity}; }

    // The key's slot, or else the free one where it would go.
    __slot *__search(const _Key &__key) const {
        for (size_type __index = static_cast<unsigned long long>(__hash_of(__key)) * 0x9e3779b97f4a7c15ULL >> 32;; __index++) {
            __slot &__place = __slots[__index & (__capacity - 1)];
            if (__place.__holds == __free) return &__place;
            if (__place.__holds == __full && __is_equal(detail::__entry<_Key, _Mapped>::__key(__place.__value), __key)) return &__place;
        }
    }

    __slot *__add(value_type &&__value) {
        if (2 * __used >= __capacity) __rebuild(__count);
        __slot *__place = __search(detail::__entry<_Key, _Mapped>::__key(__value));
        new (&__place->__value) value_type(std::move(__value));
        return __place->__holds = __full, __count++, __used++, __place;
    }

    void __rebuild(size_type __room) {
        size_type __old_capacity = detail::__taken(__capacity, size_type(__least));
        while (__capacity < 3 * __room) __capacity *= 2;
        std::unique_ptr<__slot[]> __old(new __slot[__capacity]);
        __old.swap(__slots);
        __count = __used = 0;
        for (size_type __index = 0; __index < __old_capacity; __index++)
            if (__old[__index].__holds == __full) __add(std::move(__old[__index].__value));
    }
};

} // namespace __gnu_pbds
