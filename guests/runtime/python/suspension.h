// What `interpreter.toml` adds to CPython's loop over bytecode, so that `threads.c` can leave it and come back.
#pragma once

// The exception that asks the loop to suspend its thread. It never reaches a handler.
extern PyObject *_Py_suspension;
// The innermost frame of the thread that is about to be resumed.
extern struct _PyInterpreterFrame *_Py_frame_to_resume;

PyObject *_Py_suspend_at(PyThreadState *state, struct _PyInterpreterFrame *innermost);
void _Py_unbind_method(PyObject **callable, PyObject **arguments);

// The call that raised the exception is made to look as if it had returned None.
#define SUSPEND_THREAD_IF_ASKED() \
    if (tstate->current_exception == _Py_suspension) { \
        PUSH(Py_None); \
        frame->instr_ptr = next_instr; \
        _PyFrame_SetStackPointer(frame, stack_pointer); \
        tstate->c_recursion_remaining += PY_EVAL_C_STACK_UNITS; \
        return _Py_suspend_at(tstate, frame); \
    }

#define RESUME_THREAD_IF_ASKED() \
    if (_Py_frame_to_resume) { \
        frame = tstate->current_frame = _Py_frame_to_resume; \
        _Py_frame_to_resume = NULL; \
        next_instr = frame->instr_ptr; \
        goto resume_frame; \
    }
