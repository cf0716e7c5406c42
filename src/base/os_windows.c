/* base/os.h for Windows. */
#include "base/os.h"

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <wchar.h>
#include <windows.h>

pf_status pf_os_fail(const char *path, const char *action, pf_error *error) {
    const int code = errno;
    char reason[256] = "";
    strerror_s(reason, sizeof reason, code);
    pf_fail(error, (pf_place){.file = path}, "cannot be %s: %s", action, reason);
    return code == ENOENT ? PF_NOT_FOUND : PF_BAD_INPUT;
}

static bool widen(const char *path, wchar_t wide[PF_PATH_SIZE]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PF_PATH_SIZE) > 0;
}

static bool narrow(const wchar_t *wide, char *name, size_t size) {
    const int room = (int)PF_MIN(size, INT_MAX);
    return room > 0 && WideCharToMultiByte(CP_UTF8, 0, wide, -1, name, room, NULL, NULL) > 0;
}

/* Windows counts tenths of microseconds from 1601. */
static int64_t nanoseconds(int64_t time) {
    return (int64_t)(((uint64_t)time - UINT64_C(116444736000000000)) * 100);
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static HANDLE open_attributes(const wchar_t *path, DWORD flags) {
    const DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return CreateFileW(path, FILE_READ_ATTRIBUTES, share_all, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
}

pf_file_stamp pf_os_stamp(const char *path) {
    wchar_t wide[PF_PATH_SIZE];
    if (!widen(path, wide)) return (pf_file_stamp){0};
    HANDLE file = open_attributes(wide, 0);
    if (file == INVALID_HANDLE_VALUE) file = open_attributes(wide, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE) return (pf_file_stamp){0};
    BY_HANDLE_FILE_INFORMATION info;
    FILE_BASIC_INFO times;
    const bool known = GetFileInformationByHandle(file, &info) &&
                       GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    if (!known) return (pf_file_stamp){0};
    return (pf_file_stamp){
        info.dwVolumeSerialNumber, join_halves(info.nFileIndexHigh, info.nFileIndexLow),
        join_halves(info.nFileSizeHigh, info.nFileSizeLow),
        nanoseconds(times.LastWriteTime.QuadPart), nanoseconds(times.ChangeTime.QuadPart)};
}

int64_t pf_os_now(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds((int64_t)join_halves(now.dwHighDateTime, now.dwLowDateTime));
}

pf_status pf_os_read(void *context, const pf_allocator *allocator, const char *path, char **bytes,
                     size_t *size, pf_error *error) {
    (void)context;
    *bytes = NULL;
    wchar_t wide[PF_PATH_SIZE];
    errno = EINVAL;
    FILE *file = widen(path, wide) ? _wfopen(wide, L"rbN") : NULL;
    if (!file) {
        const pf_status status = pf_os_fail(path, "read", error);
        return pf_os_stamp(path).changed != 0 ? PF_BAD_INPUT : status;
    }
    struct _stati64 info;
    pf_status status = _fstati64(_fileno(file), &info) == 0 && S_ISREG(info.st_mode)
                           ? pf_check_file_size((uint64_t)info.st_size, path, error)
                           : pf_fail(error, (pf_place){.file = path}, "is not a regular file");
    if (status == PF_OK) {
        *size = (size_t)info.st_size;
        char *buffer = pf_file_buffer(allocator, *size);
        if (buffer && fread(buffer, 1, *size, file) == *size) {
            *bytes = buffer;
        } else {
            status = buffer ? pf_fail(error, (pf_place){.file = path}, "cannot be read to its end")
                            : PF_NO_MEMORY;
            pf_free(allocator, buffer);
        }
    }
    fclose(file);
    return status;
}

pf_status pf_os_list(const char *folder, pf_entry_visitor *visit, void *context, pf_error *error) {
    char name[PF_PATH_SIZE];
    wchar_t pattern[PF_PATH_SIZE];
    struct _wfinddata64_t entry;
    errno = EINVAL;
    const bool fits = snprintf(name, sizeof name, "%s/*", folder) < PF_PATH_SIZE;
    const intptr_t search = fits && widen(name, pattern) ? _wfindfirst64(pattern, &entry) : -1;
    if (search == -1) return pf_os_fail(folder, "read", error);
    do {
        if (narrow(entry.name, name, sizeof name) && strcmp(name, ".") != 0 &&
            strcmp(name, "..") != 0)
            visit(context, name, entry.attrib & _A_SUBDIR);
    } while (_wfindnext64(search, &entry) == 0);
    _findclose(search);
    return PF_OK;
}

bool pf_os_current_folder(char *name, size_t size) {
    wchar_t wide[PF_PATH_SIZE];
    if (!_wgetcwd(wide, PF_PATH_SIZE) || !narrow(wide, name, size)) return false;
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\')) *slash = '/';
    return true;
}

static bool is_utf8(const char *bytes, size_t size) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, (int)size, NULL, 0) > 0;
}

size_t pf_os_utf8_prefix(const char *bytes, size_t size) {
    if (size <= INT_MAX && is_utf8(bytes, size)) return size;
    /* Windows does not say where text goes wrong, so ask about one character at a time. */
    size_t valid = 0;
    for (size_t tried = 1; tried <= 4 && valid + tried <= size; tried++) {
        if (!is_utf8(bytes + valid, tried)) continue;
        valid += tried;
        tried = 0;
    }
    return valid;
}
