#define _DEFAULT_SOURCE /* for the type of a folder's entry */
#define _XOPEN_SOURCE 700

#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

#ifdef _WIN32

/* ---- Windows ---- */

#define WIN32_LEAN_AND_MEAN
#include <wchar.h>
#include <windows.h>

typedef struct _stati64 file_facts;

static bool widen(const char *path, wchar_t wide[PF_PATH_SIZE]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PF_PATH_SIZE) > 0;
}

static int open_to_read(const char *path) {
    wchar_t wide[PF_PATH_SIZE];
    if (widen(path, wide)) return _wopen(wide, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
    errno = EINVAL;
    return -1;
}

static bool inspect(int file, file_facts *facts) {
    return _fstati64(file, facts) == 0;
}

static void describe(int code, char *reason, size_t size) {
    strerror_s(reason, size, code);
}

/* Windows counts tenths of microseconds from 1601. */
static int64_t nanoseconds(int64_t time) {
    return (int64_t)(((uint64_t)time - UINT64_C(116444736000000000)) * 100);
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

pf_file_stamp pf_os_stamp(const char *path) {
    const DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    wchar_t wide[PF_PATH_SIZE];
    if (!widen(path, wide)) return (pf_file_stamp){0};
    HANDLE file = CreateFileW(wide, FILE_READ_ATTRIBUTES, share_all, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return (pf_file_stamp){0};
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    const bool known = GetFileInformationByHandle(file, &facts) &&
                       GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    if (!known) return (pf_file_stamp){0};
    return (pf_file_stamp){
        facts.dwVolumeSerialNumber, join_halves(facts.nFileIndexHigh, facts.nFileIndexLow),
        join_halves(facts.nFileSizeHigh, facts.nFileSizeLow),
        nanoseconds(times.LastWriteTime.QuadPart), nanoseconds(times.ChangeTime.QuadPart)};
}

int64_t pf_os_now(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds((int64_t)join_halves(now.dwHighDateTime, now.dwLowDateTime));
}

bool pf_os_current_folder(char *name, size_t size) {
    wchar_t wide[PF_PATH_SIZE];
    const int room = (int)PF_MIN(size, INT_MAX);
    if (room == 0 || !_wgetcwd(wide, PF_PATH_SIZE) ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, name, room, NULL, NULL))
        return false;
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\')) *slash = '/';
    return true;
}

/* Windows says whether text is valid but not where it goes wrong, so ask for each character. */
static size_t valid_size(const char *bytes, size_t size) {
    size_t valid = 0;
    for (size_t tried = 1; tried <= 4 && valid + tried <= size; tried++) {
        if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes + valid, (int)tried, 0, 0)) {
            valid += tried;
            tried = 0;
        }
    }
    return valid;
}

#else

/* ---- POSIX ---- */

#include <iconv.h>
#include <time.h>

typedef struct stat file_facts;

static int open_to_read(const char *path) {
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static bool inspect(int file, file_facts *facts) {
    return fstat(file, facts) == 0;
}

static void describe(int code, char *reason, size_t size) {
    strerror_r(code, reason, size);
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

pf_file_stamp pf_os_stamp(const char *path) {
    file_facts facts;
    if (stat(path, &facts) != 0) return (pf_file_stamp){0};
    return (pf_file_stamp){facts.st_dev, facts.st_ino, (uint64_t)facts.st_size,
                           nanoseconds(facts.st_mtim), nanoseconds(facts.st_ctim)};
}

int64_t pf_os_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds(now);
}

bool pf_os_current_folder(char *name, size_t size) {
    return getcwd(name, size) != NULL;
}

static size_t valid_size(const char *bytes, size_t size) {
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

#endif

/* ---- Every system ---- */

size_t pf_os_utf8_prefix(const char *bytes, size_t size) {
    size_t ascii = 0;
    while (ascii < size && (unsigned char)bytes[ascii] < 0x80) ascii++;
    return ascii == size ? size : ascii + valid_size(bytes + ascii, size - ascii);
}

/* `action` is "read" or "written". */
static pf_status fail_with_errno(const char *path, const char *action, pf_error *error) {
    const int code = errno;
    char reason[256] = "";
    describe(code, reason, sizeof reason);
    pf_fail(error, (pf_place){.file = path}, "cannot be %s: %s", action, reason);
    return code == ENOENT || code == ENOTDIR ? PF_NOT_FOUND : PF_BAD_INPUT;
}

char *pf_file_buffer(const pf_allocator *allocator, size_t size) {
    char *buffer = pf_allocate(allocator, size + 1, 1);
    if (buffer) buffer[size] = '\0';
    return buffer;
}

static pf_status measure(int file, const char *path, size_t *size, pf_error *error) {
    const pf_place place = {.file = path};
    file_facts facts;
    if (!inspect(file, &facts)) return fail_with_errno(path, "read", error);
    if (!S_ISREG(facts.st_mode)) return pf_fail(error, place, "is not a regular file");
    *size = (size_t)facts.st_size;
    return pf_check_file_size((uint64_t)facts.st_size, path, error);
}

static pf_status read_all(int file, const char *path, char *buffer, size_t size, pf_error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t got = read(file, buffer + done, (unsigned)(size - done));
        if (got == 0) return pf_fail(error, (pf_place){.file = path}, "shrank while being read");
        if (got < 0 && errno != EINTR) return fail_with_errno(path, "read", error);
        if (got > 0) done += (size_t)got;
    }
    return PF_OK;
}

pf_status pf_os_read(void *context, const pf_allocator *allocator, const char *path, char **bytes,
                     size_t *size, pf_error *error) {
    (void)context;
    *bytes = NULL;
    const int file = open_to_read(path);
    if (file < 0) return fail_with_errno(path, "read", error);
    pf_status status = measure(file, path, size, error);
    char *buffer = status == PF_OK ? pf_file_buffer(allocator, *size) : NULL;
    if (status == PF_OK)
        status = buffer ? read_all(file, path, buffer, *size, error) : PF_NO_MEMORY;
    close(file);
    if (status == PF_OK)
        *bytes = buffer;
    else
        pf_free(allocator, buffer);
    return status;
}

#ifdef PF_OS_TOOL

/* ---- The tool's files ---- */

#include <dirent.h>
#include <pthread.h>
#include <stdlib.h>
#include <wchar.h>

bool pf_os_is_folder(const char *path) {
    file_facts facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

static bool entry_is_folder(DIR *folder, const struct dirent *entry) {
    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN) return entry->d_type == DT_DIR;
    file_facts facts;
    return fstatat(dirfd(folder), entry->d_name, &facts, 0) == 0 && S_ISDIR(facts.st_mode);
}

pf_status pf_os_list(const char *folder, pf_entry_visitor *visit, void *context, pf_error *error) {
    DIR *entries = opendir(folder);
    if (!entries) return fail_with_errno(folder, "read", error);
    for (const struct dirent *entry; errno = 0, (entry = readdir(entries));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name, entry_is_folder(entries, entry));
    const pf_status status = errno ? fail_with_errno(folder, "read", error) : PF_OK;
    closedir(entries);
    return status;
}

bool pf_os_real_path(const char *path, char real[PF_PATH_SIZE]) {
    char *found = realpath(path, NULL);
    const bool fits = found && snprintf(real, PF_PATH_SIZE, "%s", found) < PF_PATH_SIZE;
    free(found);
    return fits;
}

/* Closes the file, and says whether all that was written arrived. */
static bool write_and_close(FILE *file, const char *bytes, size_t size) {
    if (!file) return false;
    const bool flushed = fwrite(bytes, 1, size, file) == size && fflush(file) == 0;
    const bool synced = flushed && (fsync(fileno(file)) == 0 || errno == EINVAL);
    return fclose(file) == 0 && synced;
}

/* `old` describes the file being replaced, or is NULL. */
static bool replace_by_renaming(const char *path, const file_facts *old, const char *bytes,
                                size_t size) {
    char draft[PF_PATH_SIZE + 64];
    snprintf(draft, sizeof draft, "%s.%ld-%lld.tmp", path, (long)getpid(), (long long)pf_os_now());
    FILE *file = fopen(draft, "wbx");
    if (!file) return false;
    if (old) fchmod(fileno(file), old->st_mode & 0777);
    if (write_and_close(file, bytes, size) && rename(draft, path) == 0) return true;
    const int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

pf_status pf_os_replace(const char *path, const char *bytes, size_t size, pf_error *error) {
    char real[PF_PATH_SIZE];
    file_facts old;
    bool written = false;
    if (stat(path, &old) != 0)
        written = replace_by_renaming(path, NULL, bytes, size);
    else if (S_ISREG(old.st_mode))
        written = pf_os_real_path(path, real) && replace_by_renaming(real, &old, bytes, size);
    else
        written = write_and_close(fopen(path, "wb"), bytes, size);
    return written ? PF_OK : fail_with_errno(path, "written", error);
}

/* ---- The tool's terminal and threads ---- */

bool pf_os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

int pf_os_character_width(const char *bytes, size_t size) {
    wchar_t character = 0;
    const int width = mbtowc(&character, bytes, size) > 0 ? wcwidth(character) : -1;
    return width < 0 ? 1 : width;
}

void pf_os_sleep(int milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

size_t pf_os_core_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : PF_MIN((size_t)count, PF_MAX_THREADS);
}

typedef struct {
    void (*work)(void *task, size_t worker);
    void *task;
    size_t number;
    pthread_t thread;
} worker;

static void *run_worker(void *context) {
    const worker *self = context;
    self->work(self->task, self->number);
    return NULL;
}

void pf_os_run(size_t count, void (*work)(void *task, size_t worker), void *task) {
    worker workers[PF_MAX_THREADS];
    size_t started = 1;
    for (; started < PF_MIN(count, PF_MAX_THREADS); started++) {
        worker *next = &workers[started];
        *next = (worker){.work = work, .task = task, .number = started};
        if (pthread_create(&next->thread, NULL, run_worker, next) != 0) break;
    }
    work(task, 0);
    for (size_t number = started; number < count; number++) work(task, number);
    for (size_t number = 1; number < started; number++) pthread_join(workers[number].thread, NULL);
}

#endif
