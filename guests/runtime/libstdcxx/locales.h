// What libstdc++'s generic locale model lacks: a table of character classes, and UTF-8.
//
// There are two locales, as in musl. Every name that asks for UTF-8 is the classic locale with that encoding.
#pragma once

#include <clocale>
#include <cstring>
#include <locale>
#include <strings.h>

namespace guest_locales {

inline const std::ctype_base::mask *classic_table() {
    using Class = std::ctype_base;
    static constexpr struct Table {
        Class::mask of[256] = {};

        constexpr Table() {
            mark(0, 31, Class::cntrl), mark(127, 127, Class::cntrl), mark(' ', '~', Class::print);
            mark('\t', '\r', Class::space), mark(' ', ' ', Class::space | Class::blank), mark('\t', '\t', Class::blank);
            mark('0', '9', Class::digit | Class::xdigit), mark('A', 'F', Class::xdigit), mark('a', 'f', Class::xdigit);
            mark('A', 'Z', Class::upper | Class::alpha), mark('a', 'z', Class::lower | Class::alpha);
            mark('!', '/', Class::punct), mark(':', '@', Class::punct), mark('[', '`', Class::punct), mark('{', '~', Class::punct);
        }

        constexpr void mark(int first, int last, Class::mask classes) {
            for (int letter = first; letter <= last; letter++) of[letter] |= classes;
        }
    } table;
    return table.of;
}

// A facet's `__c_locale` points here if it is for UTF-8, and is null otherwise.
inline int utf8_mark;

inline bool asks_for_utf8(const char *name) { return strcasestr(name, "UTF-8") || strcasestr(name, "UTF8"); }

// Has libc convert characters in a facet's encoding until the end of the expression.
class Encoding {
    locale_t previous;

public:
    explicit Encoding(std::__c_locale facet_locale) {
        static locale_t both[] = {newlocale(LC_ALL_MASK, "C", nullptr), newlocale(LC_ALL_MASK, "C.UTF-8", nullptr)};
        previous = uselocale(both[facet_locale != nullptr]);
    }

    ~Encoding() { uselocale(previous); }
};

} // namespace guest_locales
