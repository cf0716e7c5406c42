/* The tool's files, terminal and threads, on POSIX systems. */
#define _DARWIN_C_SOURCE
#define _XOPEN_SOURCE 700

#include "base/os_tool.h"

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

/* ---- Files ---- */

bool pf_os_is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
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
static bool replace_by_renaming(const char *path, const struct stat *old, const char *bytes,
                                size_t size) {
    char temporary[PF_PATH_SIZE + 64];
    snprintf(temporary, sizeof temporary, "%s.%ld-%lld.tmp", path, (long)getpid(),
             (long long)pf_os_now());
    /* A signal waits until the temporary file has been renamed or removed. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    FILE *file = fopen(temporary, "wbx");
    const bool created = file != NULL;
    if (created && old) fchmod(fileno(file), old->st_mode & 0777);
    const bool replaced = write_and_close(file, bytes, size) && rename(temporary, path) == 0;
    const int cause = errno;
    if (created && !replaced) unlink(temporary);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return replaced;
}

pf_status pf_os_replace(const char *path, const char *bytes, size_t size, pf_error *error) {
    char real[PF_PATH_SIZE];
    struct stat old;
    bool written = false;
    if (stat(path, &old) != 0)
        written = replace_by_renaming(path, NULL, bytes, size);
    else if (S_ISREG(old.st_mode))
        written = pf_os_real_path(path, real) && replace_by_renaming(real, &old, bytes, size);
    else
        written = write_and_close(fopen(path, "wb"), bytes, size);
    return written ? PF_OK : pf_os_fail(path, "written", error);
}

/* ---- The terminal and threads ---- */

int pf_os_main(int (*run)(int count, char **words), int count, char **words) {
    /* For the widths of characters. macOS and older Linux systems have only the second. */
    if (!setlocale(LC_CTYPE, "C.UTF-8")) setlocale(LC_CTYPE, "en_US.UTF-8");
    return run(count, words);
}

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
} worker_thread;

static void *run_worker(void *context) {
    const worker_thread *self = context;
    self->work(self->task, self->number);
    return NULL;
}

void pf_os_run(size_t count, void (*work)(void *task, size_t worker), void *task) {
    worker_thread workers[PF_MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PF_STACK_SIZE);
    size_t started = 1;
    for (; started < PF_MIN(count, PF_MAX_THREADS); started++) {
        worker_thread *next = &workers[started];
        *next = (worker_thread){.work = work, .task = task, .number = started};
        if (pthread_create(&next->thread, &attributes, run_worker, next) != 0) break;
    }
    pthread_attr_destroy(&attributes);
    work(task, 0);
    for (size_t number = started; number < count; number++) work(task, number);
    for (size_t number = 1; number < started; number++) pthread_join(workers[number].thread, NULL);
}
