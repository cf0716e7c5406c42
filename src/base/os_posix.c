/* base/os.h for POSIX systems. */
/* For d_type, on older Linux systems, macOS and newer Linux systems. */
#define _BSD_SOURCE
#define _DARWIN_C_SOURCE
#define _DEFAULT_SOURCE
#define _XOPEN_SOURCE 700

#include "base/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <dlfcn.h>
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

pf_status pf_os_fail(const char *path, const char *action, pf_error *error) {
    const int code = errno;
    char reason[256] = "";
    strerror_r(code, reason, sizeof reason);
    pf_fail(error, (pf_place){.file = path}, "cannot be %s: %s", action, reason);
    return code == ENOENT || code == ENOTDIR ? PF_NOT_FOUND : PF_BAD_INPUT;
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

pf_file_stamp pf_os_stamp(const char *path) {
    struct stat info, target;
    if (lstat(path, &info) != 0) return (pf_file_stamp){0};
    if (S_ISLNK(info.st_mode) && stat(path, &target) == 0) info = target;
    return (pf_file_stamp){(uint64_t)info.st_dev, info.st_ino, (uint64_t)info.st_size,
                           nanoseconds(info.st_mtim), nanoseconds(info.st_ctim)};
}

int64_t pf_os_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds(now);
}

static pf_status fail_to_open(const char *path, pf_error *error) {
    const pf_status status = pf_os_fail(path, "read", error);
    struct stat info;
    if (status != PF_NOT_FOUND || lstat(path, &info) != 0 || !S_ISLNK(info.st_mode)) return status;
    return pf_fail(error, (pf_place){.file = path}, "is a symbolic link whose target is missing");
}

static pf_status read_open_file(int file, const pf_allocator *allocator, const char *path,
                                char **bytes, size_t *size, pf_error *error) {
    const pf_place place = {.file = path};
    struct stat info;
    if (fstat(file, &info) != 0) return pf_os_fail(path, "read", error);
    if (!S_ISREG(info.st_mode)) return pf_fail(error, place, "is not a regular file");
    PF_TRY(pf_check_file_size((uint64_t)info.st_size, path, error));
    *size = (size_t)info.st_size;
    *bytes = pf_file_buffer(allocator, *size);
    if (!*bytes) return PF_NO_MEMORY;
    for (size_t done = 0; done < *size;) {
        const ssize_t count = read(file, *bytes + done, *size - done);
        if (count == 0) return pf_fail(error, place, "shrank while being read");
        if (count < 0 && errno != EINTR) return pf_os_fail(path, "read", error);
        if (count > 0) done += (size_t)count;
    }
    return PF_OK;
}

pf_status pf_os_read(void *context, const pf_allocator *allocator, const char *path, char **bytes,
                     size_t *size, pf_error *error) {
    (void)context;
    *bytes = NULL;
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return fail_to_open(path, error);
    const pf_status status = read_open_file(file, allocator, path, bytes, size, error);
    close(file);
    if (status == PF_OK) return PF_OK;
    pf_free(allocator, *bytes);
    *bytes = NULL;
    return status;
}

static bool entry_is_folder(DIR *folder, const struct dirent *entry) {
    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN) return entry->d_type == DT_DIR;
    struct stat info;
    return fstatat(dirfd(folder), entry->d_name, &info, 0) == 0 && S_ISDIR(info.st_mode);
}

pf_status pf_os_list(const char *folder, pf_entry_visitor *visit, void *context, pf_error *error) {
    DIR *entries = opendir(folder);
    if (!entries) return pf_os_fail(folder, "read", error);
    for (const struct dirent *entry; errno = 0, (entry = readdir(entries));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name, entry_is_folder(entries, entry));
    const pf_status status = errno ? pf_os_fail(folder, "read", error) : PF_OK;
    closedir(entries);
    return status;
}

bool pf_os_current_folder(char *name, size_t size) {
    return getcwd(name, size) != NULL;
}

/* UCS-4 is the target because glibc has it built in. UTF-32 is a loadable module, which static
 * programs and small containers lack. */
size_t pf_os_utf8_prefix(const char *bytes, size_t size) {
    char *next = (char *)bytes;
    size_t left = size;
    for (; left > 0 && (unsigned char)*next < 0x80; left--) next++;
    if (left == 0) return size; /* opening a converter costs more than reading a small level */
    iconv_t converter = iconv_open("UCS-4LE", "UTF-8");
    if ((intptr_t)converter == -1) return size - left;
    for (bool more = true; more;) {
        char discarded[4096], *out = discarded;
        size_t room = sizeof discarded;
        more = iconv(converter, &next, &left, &out, &room) == (size_t)-1 && errno == E2BIG;
    }
    iconv_close(converter);
    /* UCS-4 has room for codes past the end of Unicode, which begin with these bytes or higher. */
    for (const char *byte = bytes; byte < next; byte++)
        if ((unsigned char)*byte >= 0xF4 && memcmp(byte, "\xF4\x90", 2) >= 0)
            return (size_t)(byte - bytes);
    return size - left;
}

/* On Linux and the BSDs the linker sees to this, with -z nodelete. */
void pf_os_stay_loaded(void) {
#ifdef __APPLE__
    Dl_info library;
    if (dladdr("", &library)) dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
#endif
}
