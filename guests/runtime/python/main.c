// The Python guest. Set-up runs it twice: to compile the standard library, and to start the interpreter and take a
// snapshot. The snapshot then runs the program that is attached to its module.

#include "../include/fuelgauge.h"
#include "../snapshot.h"
#include "Python.h"
#include "marshal.h"

#define LIBRARY "/dev/module/lib"
#define IMPORTER(name) LIBRARY "/importlib/__pycache__/" name ".cpython-313.pyc"

// With this flag, the importer trusts bytecode without a look at its source.
enum { PYC_MAGIC = 3571 | 0x0a0d << 16, PYC_UNCHECKED = 1, PYC_HEADER = 16 };
enum { SMALL_REQUEST = 1 << 16, STATUS_OF_BROKEN_RUNNER = 120 };

extern struct _frozen fuelgauge_importers[];
// The one in `no_further_modules.c` is linked, unless NumPy's comes before it.
extern struct _inittab fuelgauge_further_modules[];
void __wasm_call_ctors(void);

static PyObject *runner;

// When even a small request fails, so would each step of raising an error, and a deep stack would take ages to unwind.
void __fuelgauge_refused(size_t request) {
    if (request > SMALL_REQUEST) return;
    fputs("MemoryError\n", stderr);
    _exit(1);
}

static PyObject *marked(PyObject *name, void mark(const char *)) {
    const char *text = PyUnicode_AsUTF8(name);
    if (!text) return NULL;
    mark(text);
    Py_RETURN_NONE;
}

static PyObject *begin(PyObject *Py_UNUSED(module), PyObject *name) { return marked(name, fuelgauge_begin); }
static PyObject *end(PyObject *Py_UNUSED(module), PyObject *name) { return marked(name, fuelgauge_end); }

static PyObject *wanted_too_much(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    __fuelgauge_wanted_too_much();
    Py_RETURN_NONE;
}

// The `posix` module read its copy before the snapshot.
static PyObject *environment(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    PyObject *variables = PyList_New(0);
    for (char **variable = __wasilibc_get_environ(); variables && *variable; variable++) {
        PyObject *text = PyUnicode_DecodeFSDefault(*variable);
        if (!text || PyList_Append(variables, text)) Py_CLEAR(variables);
        Py_XDECREF(text);
    }
    return variables;
}

PyObject *PyInit__fuelgauge(void) {
    static PyMethodDef functions[] = {{"begin", begin, METH_O, NULL},
                                      {"end", end, METH_O, NULL},
                                      {"wanted_too_much", wanted_too_much, METH_NOARGS, NULL},
                                      {"environment", environment, METH_NOARGS, NULL},
                                      {}};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_fuelgauge", .m_methods = functions};
    return PyModuleDef_Init(&module);
}

static void *needed(void *result) {
    if (result) return result;
    if (Py_IsInitialized() && PyErr_Occurred()) PyErr_Print();
    fputs("error: Python could not be set up\n", stderr);
    exit(1);
}

static char *read_file(const char *path, int *size) {
    FILE *file = needed(fopen(path, "rb"));
    fseek(file, 0, SEEK_END);
    *size = ftell(file);
    rewind(file);
    char *content = needed(calloc(*size + 1, 1));
    fread(content, 1, *size, file);
    fclose(file);
    return content;
}

static void start_python(bool can_import) {
    PyPreConfig early;
    PyPreConfig_InitIsolatedConfig(&early);
    early.utf8_mode = 1;
    PyStatus status = Py_PreInitialize(&early);
    if (PyStatus_Exception(status)) Py_ExitStatusException(status);
    PyImport_ExtendInittab(fuelgauge_further_modules);
    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    config.use_hash_seed = config.module_search_paths_set = 1;
    config.site_import = config.write_bytecode = 0;
    config._install_importlib = config._init_main = can_import;
    PyWideStringList_Append(&config.module_search_paths, L"" LIBRARY);
    wchar_t **folders[] = {&config.prefix, &config.exec_prefix, &config.base_prefix, &config.base_exec_prefix};
    for (size_t index = 0; index < Py_ARRAY_LENGTH(folders); index++)
        PyConfig_SetString(&config, folders[index], L"/dev/module");
    PyConfig_SetString(&config, &config.platlibdir, L"" PLATLIBDIR);
    PyConfig_SetString(&config, &config.stdlib_dir, L"" LIBRARY);
    PyConfig_SetString(&config, &config.executable, L"");
    PyConfig_SetString(&config, &config.base_executable, L"");
    status = Py_InitializeFromConfig(&config);
    if (PyStatus_Exception(status)) Py_ExitStatusException(status);
}

// The parser needs this module for the names of characters, and there is no importer yet to find it.
static void provide_unicodedata(void) {
    PyObject *PyInit_unicodedata(void);
    PyModuleDef *definition = (PyModuleDef *)PyInit_unicodedata();
    PyObject *specification = needed(PyModule_New("specification"));
    PyModule_AddStringConstant(specification, "name", definition->m_name);
    PyObject *module = needed(PyModule_FromDefAndSpec(definition, specification));
    PyModule_ExecDef(module, definition);
    PyDict_SetItemString(PyImport_GetModuleDict(), definition->m_name, module);
}

// Each NAME.py that is named gets a NAME.pyc.
static void compile_library(char **names) {
    start_python(false);
    provide_unicodedata();
    for (char path[PATH_MAX]; *names; names++) {
        int size;
        char *source = read_file(*names, &size);
        // Tracebacks leave out the importer's own frames, which they know by these names.
        if (!strncmp(*names, "importlib/_bootstrap", 20))
            snprintf(path, sizeof path, "<frozen importlib.%.*s>", (int)strlen(*names) - 13, *names + 10);
        else
            snprintf(path, sizeof path, LIBRARY "/%s", *names);
        PyObject *code = Py_CompileString(source, path, Py_file_input);
        if (!code) {
            // Without its library the interpreter has no `sys.stderr` to print a traceback to.
            fprintf(stderr, "%s: %s\n", *names, PyUnicode_AsUTF8(needed(PyObject_Repr(PyErr_GetRaisedException()))));
            exit(1);
        }
        snprintf(path, sizeof path, "%sc", *names);
        FILE *file = needed(fopen(path, "wb"));
        fwrite((uint32_t[PYC_HEADER / 4]){PYC_MAGIC, PYC_UNCHECKED}, 1, PYC_HEADER, file);
        PyMarshal_WriteObjectToFile(code, file, Py_MARSHAL_VERSION);
        fclose(file);
        Py_DECREF(code);
        free(source);
    }
    exit(0);
}

static void take_snapshot(void) {
    const char *paths[] = {IMPORTER("_bootstrap"), IMPORTER("_bootstrap_external")};
    for (size_t index = 0; index < Py_ARRAY_LENGTH(paths); index++) {
        struct _frozen *importer = &fuelgauge_importers[index];
        importer->code = (unsigned char *)read_file(paths[index], &importer->size) + PYC_HEADER;
        importer->size -= PYC_HEADER;
    }
    start_python(true);
    runner = needed(PyObject_CallMethod(needed(PyImport_ImportModule("_runner")), "prepare", NULL));
    write_snapshot();
}

int main(int count, char **arguments) {
    if (!runner) count > 1 ? compile_library(arguments + 1) : take_snapshot();
    PyObject *words = needed(PyList_New(count - 1));
    for (int index = 1; index < count; index++)
        PyList_SET_ITEM(words, index - 1, needed(PyUnicode_DecodeFSDefault(arguments[index])));
    PyObject *status = PyObject_CallOneArg(runner, words);
    if (!status) PyErr_Print();
    _exit(status ? PyLong_AsLong(status) : STATUS_OF_BROKEN_RUNNER);
}

int __main_void(void);

__attribute__((export_name("_start"))) void _start(void) {
    if (!runner) __wasm_call_ctors();
    exit(__main_void());
}
