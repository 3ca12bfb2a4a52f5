// Temporary files, wide characters and `setjmp` in C.
#include <locale.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

static jmp_buf back;

static void leave(int value) { longjmp(back, value); }

int main(void) {
    FILE *first = tmpfile(), *second = tmpfile();
    int number = 0;
    fprintf(first, "12 34"), fputs("other", second);
    fseek(first, 3, SEEK_SET);
    printf("%d ", fscanf(first, "%d", &number));
    printf("%d %ld\n", number, ftell(second));

    char name[] = "/tmp/as-native-XXXXXX";
    int file = mkstemp(name);
    printf("%zd ", write(file, "abc", 3));
    printf("%d\n", close(file) + remove(name));

    wchar_t wide[9];
    setlocale(LC_ALL, "C.UTF-8");
    printf("%zu ", mbstowcs(wide, "né€", 9));
    printf("%ls\n", wide);

    int value = setjmp(back);
    if (!value) leave(3);
    printf("%d\n", value);
}
