// Is built with a program whose prompts are to be ignored. At a terminal, glibc shows what was printed before it waits
// for input, and musl does not.

#include <stdio.h>

__attribute__((constructor)) static void show_output_at_once(void) { setvbuf(stdout, NULL, _IONBF, 0); }
