# The exception tags that the compiler throws with, and expects the runtime to define.
    .tagtype __cpp_exception i64
    .globl __cpp_exception
__cpp_exception:
    .tagtype __c_longjmp i64
    .globl __c_longjmp
__c_longjmp:
