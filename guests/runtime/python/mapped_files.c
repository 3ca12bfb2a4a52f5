// `mmap` for a memory without pages. A mapping is a copy on the heap, and a shared one that can be written to goes
// back to its file when it is flushed or closed.

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Mapping {
    struct Mapping *next;
    char *bytes;
    size_t length;
    off_t offset;
    // It is -1 if nothing is to be written back.
    int file;
} Mapping;

static Mapping *mappings;

static Mapping **find(const char *address) {
    Mapping **link = &mappings;
    while (*link && (size_t)(address - (*link)->bytes) >= (*link)->length) link = &(*link)->next;
    return link;
}

void *mmap(void *, size_t length, int protection, int flags, int file, off_t offset) {
    if (!length || offset < 0) return errno = EINVAL, MAP_FAILED;
    Mapping *mapping = calloc(1, sizeof *mapping + length);
    if (!mapping) return MAP_FAILED;
    *mapping = (Mapping){mappings, (char *)(mapping + 1), length, offset, -1};
    if (!(flags & MAP_ANONYMOUS)) {
        bool is_written_back = flags & MAP_SHARED && protection & PROT_WRITE;
        // Writing nothing finds out whether the file was opened for writing.
        if (pread(file, mapping->bytes, length, offset) < 0 || (is_written_back && pwrite(file, "", 0, 0) < 0)) {
            free(mapping);
            return errno = EACCES, MAP_FAILED;
        }
        if (is_written_back) mapping->file = dup(file);
    }
    mappings = mapping;
    return mapping->bytes;
}

int msync(void *address, size_t, int) {
    Mapping *mapping = *find(address);
    struct stat file;
    if (!mapping || mapping->file < 0) return 0;
    if (fstat(mapping->file, &file)) return -1;
    // As natively, a mapping does not make its file longer.
    size_t room = file.st_size > mapping->offset ? file.st_size - mapping->offset : 0;
    size_t length = room < mapping->length ? room : mapping->length;
    return pwrite(mapping->file, mapping->bytes, length, mapping->offset) < 0 ? -1 : 0;
}

int munmap(void *address, size_t length) {
    Mapping **link = find(address), *mapping = *link;
    if (!mapping) return errno = EINVAL, -1;
    int result = msync(address, length, MS_SYNC);
    if (mapping->file >= 0) close(mapping->file);
    *link = mapping->next;
    free(mapping);
    return result;
}
