// `wcin`, `wcout`, `wcerr` and `wclog`. libstdc++ makes them along with `cin`, which would put the wide half of the
// library in every program. Here they are linked only where one of them is named.

#include <ext/stdio_filebuf.h>
#include <ext/stdio_sync_filebuf.h>
#include <istream>
#include <ostream>

// They must outlive every other static object, so they are bare storage that is never destroyed.
namespace std {
alignas(wistream) char wcin[sizeof(wistream)];
alignas(wostream) char wcout[sizeof(wostream)], wcerr[sizeof(wostream)], wclog[sizeof(wostream)];
} // namespace std

namespace {

std::wistream *input;
std::wostream *output, *errors, *log;

struct Lifetime {
    Lifetime() {
        using Synced = __gnu_cxx::stdio_sync_filebuf<wchar_t>;
        input = new (std::wcin) std::wistream(new Synced(stdin));
        output = new (std::wcout) std::wostream(new Synced(stdout));
        errors = new (std::wcerr) std::wostream(new Synced(stderr));
        log = new (std::wclog) std::wostream(errors->rdbuf());
        input->tie(output);
        errors->tie(output);
        errors->setf(std::ios::unitbuf);
    }

    ~Lifetime() {
        for (std::wostream *stream : {output, errors, log})
            if (stream->rdbuf()) stream->rdbuf()->pubsync();
    }
};

[[gnu::init_priority(90)]] Lifetime lifetime;

} // namespace

// `sync_with_stdio(false)` calls this, if it is linked.
void __unsync_wide_streams() {
    using Unsynced = __gnu_cxx::stdio_filebuf<wchar_t>;
    input->rdbuf(new Unsynced(stdin, std::ios::in));
    output->rdbuf(new Unsynced(stdout, std::ios::out));
    errors->rdbuf(new Unsynced(stderr, std::ios::out));
    log->rdbuf(errors->rdbuf());
}
