// The names that choose among GCC's policy-based containers. Each kind of container has one form here.
#pragma once

#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

namespace __gnu_pbds {

struct null_type {};
using null_mapped_type = null_type;

struct rb_tree_tag {};
struct splay_tree_tag {};
struct ov_tree_tag {};
struct pat_trie_tag {};
struct pairing_heap_tag {};
struct binary_heap_tag {};
struct binomial_heap_tag {};
struct rc_binomial_heap_tag {};
struct thin_heap_tag {};

template <class...> struct direct_mask_range_hashing {};
template <class...> struct direct_mod_range_hashing {};
template <class...> struct linear_probe_fn {};
template <class...> struct quadratic_probe_fn {};
template <class...> struct hash_exponential_size_policy {};
struct hash_prime_size_policy {};
template <bool = false, class = std::size_t> struct hash_load_check_resize_trigger {};
template <class = void, class = void, bool = false, class = std::size_t> struct hash_standard_resize_policy {};

namespace detail {

template <class _Tp, class _Up> _Tp __taken(_Tp &__place, _Up __next) {
    _Tp __old = __place;
    return __place = __next, __old;
}

// A container holds keys, or pairs of a key and what it maps to.
template <class _Key, class _Mapped> struct __entry {
    using type = std::pair<const _Key, _Mapped>;
    static const _Key &__key(const type &__value) { return __value.first; }
};

template <class _Key> struct __entry<_Key, null_type> {
    using type = _Key;
    static const _Key &__key(const _Key &__value) { return __value; }
};

} // namespace detail
} // namespace __gnu_pbds
