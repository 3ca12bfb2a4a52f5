// The tables that CPython's own build generates: which modules are built in, and which are frozen.

#include "Python.h"
#include "pycore_import.h"

// clang-format off
#define BUILT_IN(X) \
    X(_abc) X(_ast) X(_asyncio) X(_bisect) X(_blake2) X(_bz2) X(_codecs) X(_codecs_cn) X(_codecs_hk) \
    X(_codecs_iso2022) X(_codecs_jp) X(_codecs_kr) X(_codecs_tw) X(_collections) X(_contextvars) X(_csv) X(_ctypes) \
    X(_datetime) X(_decimal) X(_elementtree) X(_fuelgauge) X(_functools) X(_heapq) X(_imp) X(_io) X(_json) \
    X(_locale) X(_lsprof) X(_lzma) X(_md5) X(_multibytecodec) X(_opcode) X(_operator) X(_pickle) X(_random) \
    X(_sha1) X(_sha2) X(_sha3) X(_signal) X(_sqlite3) X(_sre) X(_stat) X(_statistics) X(_string) X(_struct) \
    X(_suggestions) X(_suspension) X(_symtable) X(_sysconfig) X(_thread) X(_tokenize) X(_tracemalloc) X(_typing) \
    X(_weakref) X(_zoneinfo) X(array) X(atexit) X(binascii) X(cmath) X(errno) X(faulthandler) X(gc) X(itertools) \
    X(math) X(mmap) X(posix) X(pyexpat) X(select) X(time) X(unicodedata) X(zlib)
// clang-format on

#define DECLARE(name) PyObject *PyInit_##name(void);
#define LIST(name) {#name, PyInit_##name},

BUILT_IN(DECLARE)
PyObject *PyMarshal_Init(void);
PyObject *_PyWarnings_Init(void);

struct _inittab _PyImport_Inittab[] = {
    BUILT_IN(LIST){"marshal", PyMarshal_Init}, {"_warnings", _PyWarnings_Init}, {"builtins", NULL}, {"sys", NULL}, {},
};

// Their code is filled in at start-up, since it takes a Python to compile it.
struct _frozen fuelgauge_importers[] = {{.name = "_frozen_importlib"}, {.name = "_frozen_importlib_external"}, {}};

static const struct _frozen no_modules[1];
static const struct _module_alias aliases[] = {
    {"_frozen_importlib", "importlib._bootstrap"}, {"_frozen_importlib_external", "importlib._bootstrap_external"}, {}};

const struct _frozen *_PyImport_FrozenBootstrap = fuelgauge_importers;
const struct _frozen *_PyImport_FrozenStdlib = no_modules, *_PyImport_FrozenTest = no_modules, *PyImport_FrozenModules;
const struct _module_alias *_PyImport_FrozenAliases = aliases;

int _Py_trash_room = 2 * Py_TRASHCAN_HEADROOM + 1;

// Every path is set in main.c, so there is nothing to search for.
PyStatus _PyConfig_InitPathConfig(PyConfig *Py_UNUSED(config), int Py_UNUSED(compute)) { return PyStatus_Ok(); }
