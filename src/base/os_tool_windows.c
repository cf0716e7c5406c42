/* The tool's files, console and threads, on Windows. */
#include "base/os_tool.h"

#include <fcntl.h>
#include <io.h>

#include "base/os_windows.h"

#ifdef __MINGW32__
/* Windows's shells leave it to the program to expand a pattern such as *.tmx. */
int _dowildcard = -1;
#endif

/* ---- Files ---- */

bool pf_os_is_folder(const char *path) {
    wchar_t wide[PF_PATH_SIZE];
    const DWORD flags = pf_widen(path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    return flags != INVALID_FILE_ATTRIBUTES && flags & FILE_ATTRIBUTE_DIRECTORY;
}

bool pf_os_real_path(const char *path, char real[PF_PATH_SIZE]) {
    HANDLE file = pf_open_shared(path, 0, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) return false;
    wchar_t wide[PF_PATH_SIZE];
    const DWORD length = GetFinalPathNameByHandleW(file, wide, PF_PATH_SIZE, 0);
    CloseHandle(file);
    if (length == 0 || length >= PF_PATH_SIZE) return false;
    /* \\?\C:\folder becomes C:\folder, and \\?\UNC\server becomes \\server. */
    const bool is_share = wcsncmp(wide + 4, L"UNC\\", 4) == 0;
    if (is_share) wide[6] = L'\\';
    return pf_narrow(wide + (is_share ? 6 : 4), real, PF_PATH_SIZE);
}

/* Closes the file, and says whether all that was written arrived. */
static bool write_and_close(HANDLE file, const char *bytes, size_t size) {
    bool written = true;
    for (DWORD count = 0; written && size > 0; bytes += count, size -= count)
        written = WriteFile(file, bytes, (DWORD)PF_MIN(size, 1U << 30), &count, NULL);
    if (written && GetFileType(file) == FILE_TYPE_DISK) written = FlushFileBuffers(file);
    return CloseHandle(file) && written;
}

static pf_status replace_by_renaming(const char *path, const char *real, const char *bytes,
                                     size_t size, pf_error *error) {
    char temporary[PF_PATH_SIZE + 64];
    snprintf(temporary, sizeof temporary, "%s.%lu-%lld.tmp", real, GetCurrentProcessId(),
             (long long)pf_os_now());
    wchar_t from[PF_PATH_SIZE], to[PF_PATH_SIZE];
    if (!pf_widen(temporary, from) || !pf_widen(real, to))
        return pf_os_fail(path, "written", error);
    /* Ctrl+C is ignored until the temporary file has been renamed or removed. */
    SetConsoleCtrlHandler(NULL, TRUE);
    HANDLE file = pf_open_shared(temporary, GENERIC_WRITE, CREATE_NEW, 0);
    const bool created = file != INVALID_HANDLE_VALUE;
    const bool replaced = created && write_and_close(file, bytes, size) &&
                          MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING);
    const pf_status status = replaced ? PF_OK : pf_os_fail(path, "written", error);
    if (created && !replaced) DeleteFileW(from);
    SetConsoleCtrlHandler(NULL, FALSE);
    return status;
}

pf_status pf_os_replace(const char *path, const char *bytes, size_t size, pf_error *error) {
    HANDLE old = pf_open_shared(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    if (old != INVALID_HANDLE_VALUE) {
        if (GetFileType(old) != FILE_TYPE_DISK)
            return write_and_close(old, bytes, size) ? PF_OK : pf_os_fail(path, "written", error);
        CloseHandle(old);
    }
    char real[PF_PATH_SIZE];
    return replace_by_renaming(path, pf_os_real_path(path, real) ? real : path, bytes, size, error);
}

/* ---- The console and threads ---- */

int pf_os_main(int (*run)(int count, char **words), int count, char **words) {
    for (int stream = 0; stream < 3; stream++) _setmode(stream, _O_BINARY);
    /* Unbuffered, a console would get a character's bytes one by one, and slowly. */
    setvbuf(stdout, NULL, _IOFBF, 1 << 14);
    /* Anywhere but on a console, this one is buffered by default. */
    if (!pf_os_is_terminal(stderr)) setvbuf(stderr, NULL, _IONBF, 0);
    HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD mode = 0;
    const bool is_console = GetConsoleMode(console, &mode);
    if (is_console) SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    const UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    const int result = run(count, words);
    SetConsoleOutputCP(code_page);
    if (is_console) SetConsoleMode(console, mode);
    return result;
}

bool pf_os_is_terminal(FILE *stream) {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE),
                          &mode);
}

/* Windows has no wcwidth. Nearly all that takes two units of UTF-16 is an emoji or an ideograph. */
int pf_os_character_width(const char *bytes, size_t size) {
    wchar_t units[2] = {0};
    if (MultiByteToWideChar(CP_UTF8, 0, bytes, (int)size, units, 2) == 2) return 2;
    WORD kind = 0;
    GetStringTypeW(CT_CTYPE3, units, 1, &kind);
    if (kind & C3_NONSPACING && !(kind & (C3_ALPHA | C3_HALFWIDTH))) return 0;
    const bool is_east_asian = units[0] >= 0x2E80 && units[0] <= 0xD7A3;
    return is_east_asian || kind & (C3_FULLWIDTH | C3_IDEOGRAPH) ? 2 : 1;
}

void pf_os_sleep(int milliseconds) {
    Sleep((DWORD)milliseconds);
}

size_t pf_os_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return PF_MIN(system.dwNumberOfProcessors, PF_MAX_THREADS);
}

typedef struct {
    void (*work)(void *task, size_t worker);
    void *task;
    size_t number;
    HANDLE thread;
} worker_thread;

static DWORD WINAPI run_worker(void *context) {
    const worker_thread *self = context;
    self->work(self->task, self->number);
    return 0;
}

void pf_os_run(size_t count, void (*work)(void *task, size_t worker), void *task) {
    worker_thread workers[PF_MAX_THREADS];
    size_t started = 1;
    for (; started < PF_MIN(count, PF_MAX_THREADS); started++) {
        worker_thread *next = &workers[started];
        *next = (worker_thread){.work = work, .task = task, .number = started};
        next->thread = CreateThread(NULL, PF_STACK_SIZE, run_worker, next,
                                    STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
        if (!next->thread) break;
    }
    work(task, 0);
    for (size_t number = started; number < count; number++) work(task, number);
    for (size_t number = 1; number < started; number++) {
        WaitForSingleObject(workers[number].thread, INFINITE);
        CloseHandle(workers[number].thread);
    }
}
