// Makes a file, lists its folder, and tries to leave it.
#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

int main(void) {
    FILE *made = fopen("made", "w");
    fputs("text", made);
    fclose(made);
    DIR *folder = opendir(".");
    for (struct dirent *entry; (entry = readdir(folder));) {
        struct stat about;
        if (entry->d_name[0] != '.' && !stat(entry->d_name, &about))
            printf("%s %llu %lld %lld\n", entry->d_name, about.st_ino, about.st_size, about.st_mtime);
    }
    if (!fopen("/etc/passwd", "r")) puts("no /etc/passwd");
    if (!fopen("../outside", "w")) puts("no ../outside");
}
