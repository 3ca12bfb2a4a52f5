// libc++ takes every letter through its locale machinery, which is ten times slower than GCC's library.
//
// These work on the buffer directly. They take only the plain case: default format and locale, and a whole token
// that is already in the buffer, or output that fits. All else is left to libc++, so errors, ends of files and odd
// formats behave as ever. This file is built without access control.

#include "standard_input.h"
#include <bit>
#include <cstdint>
#include <cstring>
#include <istream>
#include <limits>
#include <ostream>
#include <string>

_LIBCPP_BEGIN_NAMESPACE_STD
namespace __short_cut {
namespace {

streambuf *console_input, *console_output;
const void *plain_locale;

// What is left of a stream's buffer.
struct window {
    char **position = nullptr, *end = nullptr;
};

file &of(FILE *stream) { return *reinterpret_cast<file *>(stream); }
bool is_space(char letter) { return letter == ' ' || static_cast<unsigned>(letter - '\t') < 5; }

bool has_plain_locale(const ios &stream) {
    return stream.__loc_ == plain_locale || stream.__loc_ == (plain_locale = locale::classic().__locale_);
}

bool is_idle(ostream &tied) {
    return tied.rdbuf() == console_output && !tied.tie() && of(stdout).write_position == of(stdout).write_start;
}

[[gnu::always_inline]] window readable(ios &stream) {
    if (!stream.good() || (stream.tie() && !is_idle(*stream.tie()) && (stream.tie()->flush(), !stream.good()))) return {};
    streambuf *buffer = stream.rdbuf();
    if (buffer == console_input) return {&of(stdin).read_position, of(stdin).read_end};
    return {&buffer->__ninp_, buffer->__einp_};
}

// With the white space before the token taken. There is at least one letter in it.
[[gnu::always_inline]] window at_token(ios &stream, ios::fmtflags checked, ios::fmtflags wanted) {
    if ((stream.flags() & (checked | ios::skipws)) != (wanted | ios::skipws) || !has_plain_locale(stream)) return {};
    window input = readable(stream);
    if (!input.position) return {};
    char *next = *input.position;
    while (next != input.end && is_space(*next)) next++;
    *input.position = next;
    return next == input.end ? window{} : input;
}

[[gnu::always_inline]] char *take_digits(char *next, char *end, uint64_t &value) {
    for (unsigned digit; next != end && (digit = *next - '0') < 10; next++) value = value * 10 + digit;
    return next;
}

template <class Integer> bool read_integer(istream &stream, Integer &result) {
    window input = at_token(stream, ios::basefield, ios::dec);
    if (!input.position) return false;
    bool is_negative = is_signed_v<Integer> && **input.position == '-';
    uint64_t value = 0;
    char *first = *input.position + is_negative, *next = take_digits(first, input.end, value);
    if (next == first || next - first > 19 || next == input.end || value > numeric_limits<Integer>::max()) return false;
    if (!is_space(*next)) return false;
    *input.position = next;
    result = is_negative ? -value : value;
    return true;
}

constexpr int most_decimals = 19;
constexpr auto powers_of_ten = [] {
    struct {
        uint64_t of[most_decimals + 1] = {1};
    } powers;
    for (int index = 1; index <= most_decimals; index++) powers.of[index] = powers.of[index - 1] * 10;
    return powers;
}();

// The end of the word at the start of a window, if it ends inside it.
char *word_end(window input) {
    char *next = *input.position;
    while (next != input.end && !is_space(*next)) next++;
    return next == input.end ? nullptr : next;
}

[[gnu::always_inline]] window writable(ios &stream, ios::fmtflags checked, ios::fmtflags wanted) {
    if (!stream.good() || stream.tie() || stream.width() || (stream.flags() & (checked | ios::unitbuf)) != wanted) return {};
    streambuf *buffer = stream.rdbuf();
    if (buffer != console_output) return {&buffer->__nout_, buffer->__eout_};
    return of(stdout).flushes_at == EOF ? window{&of(stdout).write_position, of(stdout).write_end} : window{};
}

// A flush leaves stdout without a window until its next write.
bool has_room(ios &stream, window &output, size_t length) {
    if (!output.position) return false;
    if (!output.end && stream.rdbuf() == console_output && !ferror(stdout)) {
        fwrite("", 1, 0, stdout);
        output.end = of(stdout).write_end;
    }
    return static_cast<size_t>(output.end - *output.position) >= length;
}

int digits_in(uint64_t value) {
    int estimate = bit_width(value | 1) * 1233 >> 12;
    return estimate + ((value | 1) >= powers_of_ten.of[estimate]);
}

char *put_digits(char *start, uint64_t value, int count) {
    for (char *next = start + count; next != start; value /= 10) *--next = '0' + value % 10;
    return start + count;
}

bool write_integer(ostream &stream, bool is_negative, uint64_t size) {
    window output = writable(stream, ios::basefield | ios::showpos, ios::dec);
    if (!has_room(stream, output, 21) || !has_plain_locale(stream)) return false;
    if (is_negative) *(*output.position)++ = '-';
    *output.position = put_digits(*output.position, size, digits_in(size));
    return true;
}

bool write_signed(ostream &stream, int64_t value) {
    return write_integer(stream, value < 0, value < 0 ? -static_cast<uint64_t>(value) : value);
}

} // namespace

void adopt(streambuf *input, streambuf *output) {
    // As large as GCC's, so that few tokens lie across two fills.
    static char buffers[2][8192];
    setvbuf(stdin, buffers[0], _IOFBF, sizeof buffers[0]);
    setvbuf(stdout, buffers[1], _IOFBF, sizeof buffers[1]);
    console_input = input;
    console_output = output;
}

bool __read(istream &stream, int &value) { return read_integer(stream, value); }
bool __read(istream &stream, unsigned &value) { return read_integer(stream, value); }
bool __read(istream &stream, long &value) { return read_integer(stream, value); }
bool __read(istream &stream, unsigned long &value) { return read_integer(stream, value); }
bool __read(istream &stream, long long &value) { return read_integer(stream, value); }
bool __read(istream &stream, unsigned long long &value) { return read_integer(stream, value); }

// Both the digits and the power of ten are exact doubles, so one division rounds rightly.
bool __read(istream &stream, double &value) {
    window input = at_token(stream, 0, 0);
    if (!input.position) return false;
    bool is_negative = **input.position == '-';
    uint64_t digits = 0;
    char *first = *input.position + is_negative, *point = take_digits(first, input.end, digits), *next = point;
    if (next != input.end && *next == '.') next = take_digits(++point, input.end, digits);
    if (next == input.end || !is_space(*next) || *first == '.' || next == first) return false;
    if (next - first > most_decimals || digits >> 53) return false;
    *input.position = next;
    value = (is_negative ? -1.0 : 1.0) * (static_cast<int64_t>(digits) / static_cast<double>(powers_of_ten.of[next - point]));
    return true;
}

bool __read(istream &stream, char &letter) {
    window input = at_token(stream, 0, 0);
    if (input.position) letter = *(*input.position)++;
    return input.position;
}

bool __read(istream &stream, string &word) {
    window input = at_token(stream, 0, 0);
    if (!input.position || static_cast<ios &>(stream).width()) return false;
    word.clear();
    // A word may be far longer than the buffer, so this one also refills it.
    for (char *end; !(end = word_end(input)); input = readable(stream)) {
        word.append(*input.position, input.end);
        *input.position = input.end;
        for (int next; input = readable(stream), *input.position == input.end; word.push_back(stream.rdbuf()->sbumpc())) {
            if ((next = stream.rdbuf()->sgetc()) == EOF) return stream.setstate(ios::eofbit), true;
            if (is_space(next)) return true;
        }
    }
    char *end = word_end(input);
    word.append(*input.position, end);
    *input.position = end;
    return true;
}

bool __read_word(istream &stream, char *word, size_t room) {
    window input = at_token(stream, 0, 0);
    char *end = input.position ? word_end(input) : nullptr;
    if (!end || static_cast<size_t>(end - *input.position) >= room) return false;
    while (*input.position != end) *word++ = *(*input.position)++;
    *word = 0;
    stream.width(0);
    return true;
}

// libc++ is already fast where it can see the buffer.
bool __read_line(istream &stream, string &line, char delimiter) {
    if (stream.rdbuf() != console_input || !readable(stream).position || console_input->sgetc() == EOF) return false;
    line.clear();
    file &input = of(stdin);
    do {
        char *found = static_cast<char *>(memchr(input.read_position, delimiter, input.read_end - input.read_position));
        line.append(input.read_position, found ? found : input.read_end);
        input.read_position = found ? found + 1 : input.read_end;
        if (found) return true;
    } while (console_input->sgetc() != EOF);
    stream.setstate(ios::eofbit);
    return true;
}

bool __write(ostream &stream, int value) { return write_signed(stream, value); }
bool __write(ostream &stream, long value) { return write_signed(stream, value); }
bool __write(ostream &stream, long long value) { return write_signed(stream, value); }
bool __write(ostream &stream, unsigned value) { return write_integer(stream, false, value); }
bool __write(ostream &stream, unsigned long value) { return write_integer(stream, false, value); }
bool __write(ostream &stream, unsigned long long value) { return write_integer(stream, false, value); }

// For `fixed`. The fraction times the power of ten fits 128 bits, so it is rounded exactly, to even.
bool __write(ostream &stream, double value) {
    window output = writable(stream, ios::floatfield | ios::showpos, ios::fixed);
    uint64_t bits = bit_cast<uint64_t>(value), mantissa = value == 0 ? 0 : (bits << 12 >> 12) | 1ull << 52;
    int shift = value == 0 ? 1 : 1075 - static_cast<int>(bits << 1 >> 53);
    streamsize decimals = stream.precision();
    if (shift < 1 || shift > 127 || decimals < 1 || decimals > most_decimals) return false;
    if (!has_room(stream, output, 20 + most_decimals) || !has_plain_locale(stream)) return false;
    uint64_t whole = shift < 64 ? mantissa >> shift : 0, scale = powers_of_ten.of[decimals];
    __uint128_t scaled = static_cast<__uint128_t>(mantissa - (shift < 64 ? whole << shift : 0)) * scale;
    __uint128_t rest = scaled << (128 - shift), half = static_cast<__uint128_t>(1) << 127;
    uint64_t fraction = scaled >> shift;
    fraction += rest > half || (rest == half && fraction % 2);
    if (fraction == scale) fraction = 0, whole++;
    char *next = *output.position;
    if (bits >> 63) *next++ = '-';
    next = put_digits(next, whole, digits_in(whole));
    *next++ = '.';
    *output.position = put_digits(next, fraction, decimals);
    return true;
}

bool __write(ostream &stream, const char *text, size_t length) {
    window output = writable(stream, 0, 0);
    if (!length || !has_room(stream, output, length)) return false;
    if (length == 1) **output.position = *text;
    else memcpy(*output.position, text, length);
    *output.position += length;
    return true;
}

} // namespace __short_cut
_LIBCPP_END_NAMESPACE_STD
