// The module `_suspension`, with which `_turns.py` switches between threads.
//
// WebAssembly has one call stack. But calls from Python to Python take none of it, since their frames lie on the heap.
// So a thread with no C function between its frames can be suspended as a generator is, and be resumed later.

#include "Python.h"
#include "pycore_ceval.h"
#include "pycore_frame.h"
#include "suspension.h"

typedef struct {
    unsigned long ident;
    PyThreadState *state;
    // Both are set while it is suspended.
    _PyInterpreterFrame *innermost, *outermost;
} Thread;

// Linux gives out addresses of this size.
unsigned long _Py_thread_ident = 0x7f0000000000;
PyObject *_Py_suspension = Py_None;
_PyInterpreterFrame *_Py_frame_to_resume;

// It is null while the main thread runs.
static Thread *running;

static _PyInterpreterFrame *first_called_from_c(_PyInterpreterFrame *frame) {
    while (frame->previous->owner != FRAME_OWNED_BY_CSTACK) frame = frame->previous;
    return frame;
}

PyObject *_Py_suspend_at(PyThreadState *state, _PyInterpreterFrame *innermost) {
    PyErr_Clear();
    running->innermost = state->current_frame = innermost;
    running->outermost = first_called_from_c(innermost);
    running->outermost->previous = NULL;
    Py_RETURN_NONE;
}

// `method(*arguments)` would go through C, and that is how a thread calls its target.
void _Py_unbind_method(PyObject **callable, PyObject **arguments) {
    if (!running || !PyMethod_Check(*callable)) return;
    PyObject *self = PyTuple_Pack(1, PyMethod_GET_SELF(*callable));
    PyObject *all = self ? PySequence_Concat(self, *arguments) : NULL;
    Py_XDECREF(self);
    if (!all) return PyErr_Clear();
    Py_SETREF(*arguments, all);
    Py_SETREF(*callable, Py_NewRef(PyMethod_GET_FUNCTION(*callable)));
}

static void free_thread(PyObject *capsule) { PyMem_Free(PyCapsule_GetPointer(capsule, NULL)); }

static PyObject *new_thread(PyObject *, PyObject *ident) {
    Thread *thread = PyMem_Calloc(1, sizeof *thread);
    if (!thread) return PyErr_NoMemory();
    thread->ident = PyLong_AsUnsignedLong(ident);
    return PyCapsule_New(thread, NULL, free_thread);
}

static PyObject *resume(PyObject *, PyObject *const *arguments, Py_ssize_t) {
    Thread *thread = PyCapsule_GetPointer(arguments[0], NULL);
    if (!thread) return NULL;
    Thread *caller = running;
    unsigned long caller_ident = _Py_thread_ident;
    _Py_thread_ident = thread->ident;
    if (!thread->state) thread->state = PyThreadState_New(PyInterpreterState_Get());
    PyThreadState *caller_state = PyThreadState_Swap(thread->state);
    running = thread;
    _Py_frame_to_resume = thread->innermost;
    thread->innermost = thread->state->current_frame = NULL;
    PyObject *result = _Py_frame_to_resume ? _PyEval_EvalFrameDefault(thread->state, thread->outermost, 0)
                                           : PyObject_CallNoArgs(arguments[1]);
    Py_XDECREF(result);
    PyObject *error = PyErr_GetRaisedException();
    running = NULL;
    if (!thread->innermost) PyThreadState_Clear(thread->state);
    running = caller;
    _Py_thread_ident = caller_ident;
    PyThreadState_Swap(caller_state);
    if (!thread->innermost) PyThreadState_Delete(thread->state);
    PyErr_SetRaisedException(error);
    return error ? NULL : Py_None;
}

static PyObject *can_suspend(PyObject *, PyObject *) {
    return PyBool_FromLong(running && !first_called_from_c(running->state->current_frame)->previous->previous);
}

static PyObject *suspend(PyObject *, PyObject *) {
    PyErr_SetRaisedException(Py_NewRef(_Py_suspension));
    return NULL;
}

static PyObject *is_free(PyObject *address, PyObject *) {
    PyThread_type_lock lock = PyLong_AsVoidPtr(address);
    if (!PyThread_acquire_lock(lock, NOWAIT_LOCK)) Py_RETURN_FALSE;
    PyThread_release_lock(lock);
    Py_RETURN_TRUE;
}

// Takes the place of blocking on a lock. A negative timeout is none.
PyLockStatus _Py_acquire_in_turn(PyThread_type_lock lock, PyTime_t timeout) {
    if (PyThread_acquire_lock(lock, NOWAIT_LOCK)) return PY_LOCK_ACQUIRED;
    if (!timeout) return PY_LOCK_FAILURE;
    static PyMethodDef definition = {"is_free", is_free, METH_NOARGS};
    PyObject *turns = PyImport_ImportModule("_turns");
    PyObject *address = turns ? PyLong_FromVoidPtr(lock) : NULL;
    PyObject *result = NULL;
    if (address) {
        PyObject *seconds = timeout < 0 ? Py_None : PyFloat_FromDouble(PyTime_AsSecondsDouble(timeout));
        result = PyObject_CallMethod(turns, "wait_until", "NN", PyCFunction_New(&definition, address), seconds);
    }
    Py_XDECREF(turns);
    Py_XDECREF(address);
    if (!result) return PY_LOCK_INTR;
    Py_DECREF(result);
    return PyThread_acquire_lock(lock, NOWAIT_LOCK) ? PY_LOCK_ACQUIRED : PY_LOCK_FAILURE;
}

PyObject *PyInit__suspension(void) {
    static PyMethodDef functions[] = {{"new_thread", new_thread, METH_O},
                                      {"resume", _PyCFunction_CAST(resume), METH_FASTCALL},
                                      {"can_suspend", can_suspend, METH_NOARGS},
                                      {"suspend", suspend, METH_NOARGS},
                                      {}};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_suspension", .m_methods = functions};
    _Py_suspension = PyObject_CallNoArgs(PyExc_BaseException);
    return _Py_suspension ? PyModuleDef_Init(&module) : NULL;
}
