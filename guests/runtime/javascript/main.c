// The JavaScript guest: QuickJS, and the few host functions that lib/ builds Node's interfaces on. Its first run
// loads lib/ and takes a snapshot, which then runs the program that is attached to its module.

#include "../include/fuelgauge.h"
#include "../snapshot.h"
#include "quickjs.h"
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

void __wasm_call_ctors(void);
int __main_void(void);
JSValue preview_iterator(JSContext *context, JSValueConst iterator);

static JSContext *context;
// What lib/boot.js gives: the function that runs the program, and those that serve `import`.
static JSValue hooks;
static uint64_t random_state;

#define FUNCTION(name) \
    static JSValue js_##name(JSContext *, JSValueConst, [[maybe_unused]] int count, [[maybe_unused]] JSValueConst *given)

static double number(JSValueConst value) {
    double result = 0;
    JS_ToFloat64(context, &result, value);
    return result;
}

static JSValue outcome(ssize_t result) { return JS_NewInt32(context, result < 0 ? -errno : result); }

static JSValue call_hook(const char *name, int count, JSValue *arguments) {
    JSValue hook = JS_GetPropertyStr(context, hooks, name), result = JS_Call(context, hook, hooks, count, arguments);
    JS_FreeValue(context, hook);
    while (count--) JS_FreeValue(context, arguments[count]);
    return result;
}

FUNCTION(open) {
    const char *path = JS_ToCString(context, given[0]);
    if (!path) return JS_EXCEPTION;
    const int modes[] = {O_RDONLY, O_WRONLY | O_CREAT | O_TRUNC, O_WRONLY | O_CREAT | O_APPEND};
    JSValue result = outcome(open(path, modes[(unsigned)number(given[1]) % 3], 0666));
    JS_FreeCString(context, path);
    return result;
}

FUNCTION(close) { return outcome(close(number(given[0]))); }

FUNCTION(read) {
    size_t size;
    uint8_t *bytes = JS_GetUint8Array(context, &size, given[1]);
    // Whoever writes the input may be waiting for the output.
    fflush(stdout);
    return bytes ? outcome(read(number(given[0]), bytes, size)) : JS_EXCEPTION;
}

FUNCTION(write) {
    size_t size;
    int file = number(given[0]);
    const char *text = JS_IsString(given[1]) ? JS_ToCStringLen(context, &size, given[1]) : NULL;
    const void *bytes = text ? (const void *)text : JS_GetUint8Array(context, &size, given[1]);
    if (!bytes) return JS_EXCEPTION;
    if (file != STDOUT_FILENO) fflush(stdout);
    JSValue result = outcome(file == STDOUT_FILENO ? (ssize_t)fwrite(bytes, 1, size, stdout) : write(file, bytes, size));
    JS_FreeCString(context, text);
    return result;
}

FUNCTION(decode) {
    size_t size;
    uint8_t *bytes = JS_GetUint8Array(context, &size, given[0]);
    return bytes ? JS_NewStringLen(context, (char *)bytes, size) : JS_EXCEPTION;
}

FUNCTION(encode) {
    size_t size;
    const char *text = JS_ToCStringLen(context, &size, given[0]);
    JSValue bytes = text ? JS_NewArrayBufferCopy(context, (const uint8_t *)text, size) : JS_EXCEPTION;
    JS_FreeCString(context, text);
    return bytes;
}

static JSValue compile(JSValueConst source, const char *name, int flags) {
    size_t size;
    const char *text = JS_ToCStringLen(context, &size, source);
    JSValue result = text && name ? JS_Eval(context, text, size, name, flags) : JS_EXCEPTION;
    JS_FreeCString(context, text);
    return result;
}

FUNCTION(evaluate) {
    const char *name = JS_ToCString(context, given[1]);
    bool only_checks = JS_ToBool(context, given[3]);
    int kind = JS_ToBool(context, given[2]) ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL;
    JSValue result = compile(given[0], name, kind | (only_checks ? JS_EVAL_FLAG_COMPILE_ONLY : 0));
    JS_FreeCString(context, name);
    return only_checks && !JS_IsException(result) ? JS_UNDEFINED : result;
}

FUNCTION(runJobs) {
    JSContext *failed;
    int ran;
    while ((ran = JS_ExecutePendingJob(JS_GetRuntime(context), &failed)) > 0) {}
    return ran < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

FUNCTION(now) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return JS_NewFloat64(context, now.tv_sec * 1e9 + now.tv_nsec);
}

FUNCTION(sleep) {
    int64_t nanoseconds = number(given[0]);
    return outcome(nanosleep(&(struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000}, NULL));
}

// QuickJS seeds its own generator before the snapshot. This one is SplitMix64.
FUNCTION(random) {
    if (!random_state) getentropy(&random_state, sizeof random_state);
    uint64_t mixed = random_state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return JS_NewFloat64(context, ((mixed ^ mixed >> 31) >> 11) * 0x1p-53);
}

FUNCTION(heapSize) { return JS_NewFloat64(context, FUELGAUGE_CORE - coreleft()); }

FUNCTION(exit) { exit((int)number(given[0]) & 0xff); }

static JSValue marked(JSValueConst name, void mark(const char *)) {
    const char *text = JS_ToCString(context, name);
    if (text) mark(text);
    JS_FreeCString(context, text);
    return text ? JS_UNDEFINED : JS_EXCEPTION;
}

FUNCTION(begin) { return marked(given[0], fuelgauge_begin); }
FUNCTION(end) { return marked(given[0], fuelgauge_end); }

FUNCTION(kindOf) {
    JSAtom name = JS_GetClassName(JS_GetRuntime(context), JS_GetClassID(given[0]));
    JSValue text = JS_AtomToString(context, name);
    JS_FreeAtom(context, name);
    return text;
}

FUNCTION(proxyTarget) { return JS_IsProxy(given[0]) ? JS_GetProxyTarget(context, given[0]) : JS_DupValue(context, given[0]); }

FUNCTION(promiseState) {
    JSValue both[] = {JS_NewInt32(context, JS_PromiseState(context, given[0])), JS_PromiseResult(context, given[0])};
    return JS_NewArrayFrom(context, 2, both);
}

FUNCTION(previewIterator) { return preview_iterator(context, given[0]); }

// A printable character's place in Unicode's default order, where a capital letter stands with its small one.
static int collation_weight(char letter) {
    static const char signs[] = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    return isalnum(letter) ? tolower(letter) : strchr(signs, letter) - signs;
}

// Sorting by `localeCompare` is common, and would be many times as slow in JavaScript.
FUNCTION(collateAscii) {
    size_t sizes[2];
    const char *left = JS_ToCStringLen(context, &sizes[0], given[0]);
    const char *right = JS_ToCStringLen(context, &sizes[1], given[1]);
    bool is_ascii = left && right;
    for (size_t index = 0; is_ascii && index < sizes[0]; index++) is_ascii = isprint((unsigned char)left[index]);
    for (size_t index = 0; is_ascii && index < sizes[1]; index++) is_ascii = isprint((unsigned char)right[index]);
    int by_letter = 0;
    int by_case = 0;
    for (size_t index = 0; is_ascii && !by_letter && index < sizes[0] && index < sizes[1]; index++) {
        if (left[index] == right[index]) continue;
        by_letter = collation_weight(left[index]) - collation_weight(right[index]);
        if (!by_case) by_case = right[index] - left[index];
    }
    JS_FreeCString(context, left);
    JS_FreeCString(context, right);
    long order = by_letter ? by_letter : sizes[0] != sizes[1] ? (long)(sizes[0] - sizes[1]) : by_case;
    return is_ascii ? JS_NewInt32(context, (order > 0) - (order < 0)) : JS_UNDEFINED;
}

static char *resolve_import(JSContext *, const char *importer, const char *wanted, void *) {
    JSValue name = call_hook("resolveImport", 2, (JSValue[]){JS_NewString(context, importer), JS_NewString(context, wanted)});
    const char *text = JS_IsException(name) ? NULL : JS_ToCString(context, name);
    char *copy = text ? js_strdup(context, text) : NULL;
    JS_FreeCString(context, text);
    JS_FreeValue(context, name);
    return copy;
}

static JSModuleDef *import(JSContext *, const char *name, void *) {
    JSValue source = call_hook("importSource", 1, (JSValue[]){JS_NewString(context, name)});
    if (JS_IsException(source)) return NULL;
    JSValue module = compile(source, name, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    JS_FreeValue(context, source);
    JS_FreeValue(context, module);
    return JS_IsException(module) ? NULL : JS_VALUE_GET_PTR(module);
}

static void note_rejection(JSContext *, JSValueConst promise, JSValueConst reason, bool is_handled, void *) {
    JSValue arguments[] = {JS_DupValue(context, promise), JS_DupValue(context, reason), JS_NewBool(context, is_handled)};
    JS_FreeValue(context, call_hook("noteRejection", 3, arguments));
}

static JSValue needed(JSValue result) {
    if (!JS_IsException(result)) return result;
    const char *cause = JS_ToCString(context, JS_GetException(context));
    fprintf(stderr, "Uncaught %s\n", cause ? cause : "InternalError: out of memory");
    exit(1);
}

static void take_snapshot(void) {
    JSRuntime *runtime = JS_NewRuntime();
    // The sandbox limits the stack.
    JS_SetMaxStackSize(runtime, 0);
    JS_SetModuleLoaderFunc(runtime, resolve_import, import, NULL);
    JS_SetHostPromiseRejectionTracker(runtime, note_rejection, NULL);
    context = JS_NewContext(runtime);
#define LISTED(name) JS_CFUNC_DEF(#name, 4, js_##name)
    static const JSCFunctionListEntry functions[] = {
        LISTED(open),     LISTED(close),   LISTED(read), LISTED(write), LISTED(decode), LISTED(encode),
        LISTED(evaluate), LISTED(runJobs), LISTED(now),  LISTED(sleep), LISTED(random), LISTED(heapSize),
        LISTED(exit),     LISTED(begin),   LISTED(end),  LISTED(kindOf), LISTED(proxyTarget), LISTED(promiseState),
        LISTED(previewIterator), LISTED(collateAscii)};
    JSValue host = JS_NewObject(context);
    JS_SetPropertyFunctionList(context, host, functions, sizeof functions / sizeof *functions);
    static char boot[4096];
    JSValue source = JS_NewStringLen(context, boot, read(open("/dev/module/lib/boot.js", O_RDONLY), boot, sizeof boot));
    hooks = needed(JS_Call(context, needed(compile(source, "/boot.js", 0)), JS_UNDEFINED, 1, &host));
    JS_RunGC(runtime);
    write_snapshot();
}

static JSValue array_of(char **texts) {
    JSValue array = JS_NewArray(context);
    for (uint32_t index = 0; texts[index]; index++)
        JS_SetPropertyUint32(context, array, index, JS_NewString(context, texts[index]));
    return array;
}

int main(int, char **arguments) {
    if (!context) take_snapshot();
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    needed(call_hook("run", 2, (JSValue[]){array_of(arguments + 1), array_of(__wasilibc_get_environ())}));
}

__attribute__((export_name("_start"))) void _start(void) {
    if (!context) __wasm_call_ctors();
    exit(__main_void());
}
