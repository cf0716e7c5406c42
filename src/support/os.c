#define _POSIX_C_SOURCE 200809L

#include "support/os.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/error.h"

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

pf_file_stamp pf_os_stamp(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) return (pf_file_stamp){0};
    return (pf_file_stamp){facts.st_dev, facts.st_ino, (uint64_t)facts.st_size,
                           nanoseconds(facts.st_mtim), nanoseconds(facts.st_ctim)};
}

static pf_status fail_with_errno(const char *path, pf_error *error) {
    const int code = errno;
    char reason[256] = "";
    strerror_r(code, reason, sizeof reason);
    pf_fail(error, (pf_place){.file = path}, "cannot be read: %s", reason);
    return code == ENOENT || code == ENOTDIR ? PF_NOT_FOUND : PF_BAD_INPUT;
}

char *pf_file_buffer(const pf_allocator *allocator, size_t size) {
    char *buffer = pf_allocate(allocator, size + 1, 1);
    if (buffer) buffer[size] = '\0';
    return buffer;
}

static pf_status measure(int file, const char *path, size_t *size, pf_error *error) {
    const pf_place place = {.file = path};
    struct stat facts;
    if (fstat(file, &facts) != 0) return fail_with_errno(path, error);
    if (!S_ISREG(facts.st_mode)) return pf_fail(error, place, "is not a regular file");
    if (facts.st_size > PF_MAX_FILE_BYTES)
        return pf_fail(error, place, "is over the limit of %d MiB a file", PF_MAX_FILE_BYTES >> 20);
    *size = (size_t)facts.st_size;
    return PF_OK;
}

static pf_status fill(int file, const char *path, char *buffer, size_t size, pf_error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t got = read(file, buffer + done, size - done);
        if (got == 0) return pf_fail(error, (pf_place){.file = path}, "shrank while being read");
        if (got < 0 && errno != EINTR) return fail_with_errno(path, error);
        if (got > 0) done += (size_t)got;
    }
    return PF_OK;
}

pf_status pf_os_read(void *context, const pf_allocator *allocator, const char *path, char **bytes,
                     size_t *size, pf_error *error) {
    (void)context;
    *bytes = NULL;
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return fail_with_errno(path, error);
    pf_status status = measure(file, path, size, error);
    char *buffer = status == PF_OK ? pf_file_buffer(allocator, *size) : NULL;
    if (status == PF_OK) status = buffer ? fill(file, path, buffer, *size, error) : PF_NO_MEMORY;
    close(file);
    if (status == PF_OK)
        *bytes = buffer;
    else
        pf_free(allocator, buffer);
    return status;
}

bool pf_os_current_folder(char *name, size_t size) {
    return getcwd(name, size) != NULL;
}

size_t pf_os_utf8_prefix(const char *bytes, size_t size) {
    iconv_t converter = iconv_open("UTF-32LE", "UTF-8");
    if ((intptr_t)converter == -1) return 0;
    char *next = (char *)bytes;
    size_t left = size;
    for (bool more = true; more;) {
        char discarded[4096], *out = discarded;
        size_t room = sizeof discarded;
        more = iconv(converter, &next, &left, &out, &room) == (size_t)-1 && errno == E2BIG;
    }
    iconv_close(converter);
    return size - left;
}
