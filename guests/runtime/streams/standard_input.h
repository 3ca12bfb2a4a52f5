// The buffer behind `cin`. It keeps no state of its own, so `cin`, `scanf` and the short cuts can be mixed at will.
#pragma once

#include <cstdio>
#include <streambuf>

_LIBCPP_BEGIN_NAMESPACE_STD
namespace __short_cut {

// The start of musl's FILE.
struct file {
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

void adopt(streambuf *input, streambuf *output);

template <class Char> class standard_input : public basic_streambuf<Char> {
public:
    standard_input(FILE *, mbstate_t *) {}

protected:
    int uflow() override { return getc(stdin); }

    int underflow() override {
        file &input = *reinterpret_cast<file *>(stdin);
        if (input.read_position != input.read_end) return static_cast<unsigned char>(*input.read_position);
        // musl leaves room before its buffer. The last letter goes there, for `unget`.
        char last = input.read_position ? input.read_position[-1] : 0;
        int next = ungetc(getc(stdin), stdin);
        if (next != EOF) input.read_position[-1] = last;
        return next;
    }

    int pbackfail(int letter) override {
        const char *position = reinterpret_cast<file *>(stdin)->read_position;
        return ungetc(letter == EOF && position ? static_cast<unsigned char>(position[-1]) : letter, stdin);
    }

    streamsize xsgetn(Char *to, streamsize count) override { return fread(to, 1, count, stdin); }
};

} // namespace __short_cut
_LIBCPP_END_NAMESPACE_STD
