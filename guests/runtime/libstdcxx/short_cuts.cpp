// libstdc++ takes every letter through its locale machinery, and through stdio too while it is in step with that.
//
// These work on the buffer directly. They take only the plain case: default format and locale, and a whole token
// that is already in the buffer, or output that fits. All else is left to libstdc++, so errors, ends of files and odd
// formats behave as ever. This file is built without access control.

#include <bit>
#include <cstdint>
#include <cstring>
#include <ext/stdio_filebuf.h>
#include <ext/stdio_sync_filebuf.h>
#include <istream>
#include <limits>
#include <ostream>
#include <string>

// The buffers of `cin` and `cout`. They are weak, so that a program which uses neither does not get them.
namespace __gnu_internal {
[[gnu::weak]] extern __gnu_cxx::stdio_sync_filebuf<char> buf_cin_sync, buf_cout_sync;
[[gnu::weak]] extern __gnu_cxx::stdio_filebuf<char> buf_cout;
} // namespace __gnu_internal

namespace std::__short_cut {
namespace {

using namespace __gnu_internal;

// The start of musl's FILE.
struct StdioFile {
    unsigned flags;
    char *read_position, *read_end;
    void *close;
    char *write_end, *write_position, *write_start;
    void *read, *write, *seek;
    char *buffer;
    size_t buffer_size;
    void *previous, *next;
    int descriptor, mode, flushes_at;
};

// What libstdc++ would have done besides. The numbers are those of `native_work` in the sandbox.
enum Work { stream_read = 0x66756501, stream_byte, synced_byte, stream_write, synced_write, stream_decimal };

// The cost model charges for the work, and the processor does nothing.
template <Work work> [[gnu::always_inline]] void declare(uint32_t times = 1) {
    asm volatile("local.get %0\n\ti32.const %1\n\ti32.xor\n\tdrop" : : "r"(times), "i"(work));
}

StdioFile &inside(FILE *file) { return *reinterpret_cast<StdioFile *>(file); }
bool is_space(char letter) { return letter == ' ' || static_cast<unsigned>(letter - '\t') < 5; }
bool has_plain_locale(const ios &stream) { return stream._M_ios_locale._M_impl == locale::_S_classic; }

// What is left of a stream's buffer. It has no position if there is no short cut.
struct Window {
    char **position = nullptr;
    char *end = nullptr;

    // The buffer that is in step with stdio keeps the last letter that it gave, for `unget`.
    void consume_to(char *next) const {
        if (position != &inside(stdin).read_position) {
            declare<stream_byte>(next - *position);
        } else if (next != *position) {
            declare<synced_byte>(next - *position);
            buf_cin_sync._M_unget_buf = static_cast<unsigned char>(next[-1]);
        }
        *position = next;
    }
};

Window unread_stdin() { return {&inside(stdin).read_position, inside(stdin).read_end}; }

// Whether a flush would do nothing.
[[gnu::always_inline]] bool is_idle(ostream &tied) {
    if (tied.tie()) return false;
    if (tied.rdbuf() == &buf_cout_sync) return inside(stdout).write_position == inside(stdout).write_start;
    return tied.rdbuf() == &buf_cout && buf_cout.pptr() == buf_cout.pbase();
}

[[gnu::always_inline]] Window readable(ios &stream) {
    if (!stream.good()) return {};
    declare<stream_read>();
    if (stream.tie() && !is_idle(*stream.tie())) stream.tie()->flush();
    streambuf *buffer = stream.rdbuf();
    return buffer == &buf_cin_sync ? unread_stdin() : Window{&buffer->_M_in_cur, buffer->_M_in_end};
}

// With the white space before the token taken. There is at least one letter in it.
[[gnu::always_inline]] Window at_token(ios &stream, ios::fmtflags checked = {}, ios::fmtflags wanted = {}) {
    if ((stream.flags() & (checked | ios::skipws)) != (wanted | ios::skipws) || !has_plain_locale(stream)) return {};
    Window input = readable(stream);
    if (!input.position) return {};
    char *next = *input.position;
    while (next != input.end && is_space(*next)) next++;
    if (next == input.end) return {};
    input.consume_to(next);
    return input;
}

[[gnu::always_inline]] char *take_digits(char *next, char *end, uint64_t &value) {
    for (unsigned digit; next != end && (digit = *next - '0') < 10; next++) value = value * 10 + digit;
    return next;
}

template <class Integer> bool read_integer(istream &stream, Integer &result) {
    Window input = at_token(stream, ios::basefield, ios::dec);
    if (!input.position) return false;
    bool is_negative = is_signed_v<Integer> && **input.position == '-';
    uint64_t value = 0;
    char *first = *input.position + is_negative;
    char *next = take_digits(first, input.end, value);
    if (next == first || next - first > 19 || next == input.end || value > numeric_limits<Integer>::max()) return false;
    input.consume_to(next);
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

// The end of the word at the start of a window, or the window's own end.
char *word_end(Window input) {
    char *next = *input.position;
    while (next != input.end && !is_space(*next)) next++;
    return next;
}

// Appends to `text` up to the letter that `find_end` stops at, however often stdio's buffer must be refilled. Returns
// false if the file ends first.
bool append_from_stdin(istream &stream, string &text, auto find_end) {
    do {
        Window input = unread_stdin();
        char *end = find_end(input);
        text.append(*input.position, end - *input.position);
        input.consume_to(end);
        if (end != input.end) return true;
    } while (buf_cin_sync.sgetc() != EOF);
    stream.setstate(ios::eofbit);
    return false;
}

[[gnu::always_inline]] Window writable(ios &stream, ios::fmtflags checked = {}, ios::fmtflags wanted = {}) {
    if (!stream.good() || stream.tie() || stream.width() || (stream.flags() & (checked | ios::unitbuf)) != wanted) return {};
    streambuf *buffer = stream.rdbuf();
    if (buffer != &buf_cout_sync) {
        declare<stream_write>();
        return {&buffer->_M_out_cur, buffer->_M_out_end};
    }
    declare<synced_write>();
    return inside(stdout).flushes_at == EOF ? Window{&inside(stdout).write_position, inside(stdout).write_end} : Window{};
}

// A flush leaves stdout without a window until its next write.
[[gnu::always_inline]] bool has_room(ios &stream, Window &output, ptrdiff_t length) {
    if (!output.position) return false;
    if (!output.end && stream.rdbuf() == &buf_cout_sync && !ferror(stdout)) {
        fwrite("", 1, 0, stdout);
        output.end = inside(stdout).write_end;
    }
    return output.end - *output.position > length;
}

int digits_in(uint64_t value) {
    int estimate = bit_width(value | 1) * 1233 >> 12;
    return estimate + ((value | 1) >= powers_of_ten.of[estimate]);
}

// Dividing a number of 32 bits is quicker, so a larger one is first brought down to that.
char *put_digits(char *start, uint64_t value, int count) {
    char *next = start + count;
    for (; value > UINT32_MAX; value /= 10) *--next = '0' + value % 10;
    for (uint32_t rest = value; next != start; rest /= 10) *--next = '0' + rest % 10;
    return start + count;
}

bool write_integer(ostream &stream, bool is_negative, uint64_t size) {
    Window output = writable(stream, ios::basefield | ios::showpos, ios::dec);
    if (!has_room(stream, output, 21) || !has_plain_locale(stream)) return false;
    if (is_negative) *(*output.position)++ = '-';
    *output.position = put_digits(*output.position, size, digits_in(size));
    return true;
}

bool write_signed(ostream &stream, int64_t value) {
    return write_integer(stream, value < 0, value < 0 ? -static_cast<uint64_t>(value) : value);
}

} // namespace

bool __read(istream &stream, int &value) { return read_integer(stream, value); }
bool __read(istream &stream, unsigned &value) { return read_integer(stream, value); }
bool __read(istream &stream, long &value) { return read_integer(stream, value); }
bool __read(istream &stream, unsigned long &value) { return read_integer(stream, value); }
bool __read(istream &stream, long long &value) { return read_integer(stream, value); }
bool __read(istream &stream, unsigned long long &value) { return read_integer(stream, value); }

// Both the digits and the power of ten are exact doubles, so one division rounds rightly.
bool __read(istream &stream, double &value) {
    Window input = at_token(stream);
    if (!input.position) return false;
    bool is_negative = **input.position == '-';
    uint64_t digits = 0;
    char *first = *input.position + is_negative;
    char *point = take_digits(first, input.end, digits);
    char *next = point;
    if (next != input.end && *next == '.') next = take_digits(++point, input.end, digits);
    if (next == input.end || !is_space(*next) || *first == '.' || next == first) return false;
    if (next - first > most_decimals || digits >> 53) return false;
    input.consume_to(next);
    declare<stream_decimal>();
    value = (is_negative ? -1.0 : 1.0) * (static_cast<int64_t>(digits) / static_cast<double>(powers_of_ten.of[next - point]));
    return true;
}

bool __read(istream &stream, char &letter) {
    Window input = at_token(stream);
    if (!input.position) return false;
    letter = **input.position;
    input.consume_to(*input.position + 1);
    return true;
}

bool __read(istream &stream, string &word) {
    if (static_cast<ios &>(stream).width()) return false;
    Window input = at_token(stream);
    if (!input.position) return false;
    if (stream.rdbuf() == &buf_cin_sync) {
        word.clear();
        append_from_stdin(stream, word, word_end);
        return true;
    }
    char *end = word_end(input);
    if (end == input.end) return false;
    word.assign(*input.position, end - *input.position);
    input.consume_to(end);
    return true;
}

bool __read_word(istream &stream, char *word, streamsize room) {
    if (static_cast<ios &>(stream).width()) return false;
    Window input = at_token(stream);
    if (!input.position) return false;
    char *end = word_end(input);
    streamsize length = end - *input.position;
    if (end == input.end || length >= room) return false;
    memcpy(word, *input.position, length);
    word[length] = 0;
    input.consume_to(end);
    return true;
}

// libstdc++ is already fast where it can see the buffer.
bool __read_line(istream &stream, string &line, char delimiter) {
    if (stream.rdbuf() != &buf_cin_sync) return false;
    Window input = readable(stream);
    auto line_end = [=](Window rest) {
        void *found = memchr(*rest.position, delimiter, rest.end - *rest.position);
        return found ? static_cast<char *>(found) : rest.end;
    };
    if (!input.position || *input.position == input.end) return false;
    line.clear();
    if (append_from_stdin(stream, line, line_end)) input.consume_to(*input.position + 1);
    return true;
}

bool __write(ostream &stream, long value) { return write_signed(stream, value); }
bool __write(ostream &stream, long long value) { return write_signed(stream, value); }
bool __write(ostream &stream, unsigned long value) { return write_integer(stream, false, value); }
bool __write(ostream &stream, unsigned long long value) { return write_integer(stream, false, value); }

// For `fixed`. The fraction times the power of ten fits 128 bits, so it is rounded exactly, to even.
bool __write(ostream &stream, double value) {
    Window output = writable(stream, ios::floatfield | ios::showpos, ios::fixed);
    uint64_t bits = bit_cast<uint64_t>(value);
    uint64_t mantissa = value == 0 ? 0 : (bits << 12 >> 12) | 1ull << 52;
    int shift = value == 0 ? 1 : 1075 - static_cast<int>(bits << 1 >> 53);
    streamsize decimals = stream.precision();
    if (shift < 1 || shift > 127 || decimals < 1 || decimals > most_decimals) return false;
    if (!has_room(stream, output, 20 + most_decimals) || !has_plain_locale(stream)) return false;
    declare<stream_decimal>();
    uint64_t whole = shift < 64 ? mantissa >> shift : 0;
    uint64_t scale = powers_of_ten.of[decimals];
    __uint128_t scaled = static_cast<__uint128_t>(mantissa - (shift < 64 ? whole << shift : 0)) * scale;
    __uint128_t rest = scaled << (128 - shift);
    __uint128_t half = static_cast<__uint128_t>(1) << 127;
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

bool __write(ostream &stream, char letter) {
    Window output = writable(stream);
    if (!has_room(stream, output, 1)) return false;
    *(*output.position)++ = letter;
    return true;
}

// A file's buffer writes a long text out at once, and that decides the order of output which is mixed with stdio's.
bool __write(ostream &stream, const char *text, streamsize length) {
    constexpr streamsize long_text = 1024;
    if (length == 1) return __write(stream, *text);
    Window output = writable(stream);
    if (length <= 0 || length >= long_text || !has_room(stream, output, length)) return false;
    memcpy(*output.position, text, length);
    *output.position += length;
    return true;
}

} // namespace std::__short_cut
