/* base/os.h for Windows. */
#include "base/os_windows.h"

#include <limits.h>
#include <stdio.h>

pf_status pf_os_fail(const char *path, const char *action, pf_error *error) {
    const DWORD code = GetLastError();
    const pf_place place = {.file = path};
    /* These are worded as on other systems, so that a report reads the same everywhere. */
    if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND || code == ERROR_DIRECTORY ||
        code == ERROR_INVALID_NAME || code == ERROR_BAD_PATHNAME || code == ERROR_BAD_NETPATH ||
        code == ERROR_BAD_NET_NAME || code == ERROR_NO_UNICODE_TRANSLATION) {
        pf_fail(error, place, "cannot be %s: No such file or directory", action);
        return PF_NOT_FOUND;
    }
    wchar_t wide[256] = L"";
    DWORD size = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                    FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                NULL, code, 0, wide, PF_COUNT(wide), NULL);
    while (size > 0 && wcschr(L". ", wide[size - 1])) wide[--size] = L'\0';
    char reason[3 * PF_COUNT(wide)];
    if (size == 0 || !pf_narrow(wide, reason, sizeof reason))
        snprintf(reason, sizeof reason, "error %lu", code);
    return pf_fail(error, place, "cannot be %s: %s", action, reason);
}

/* Windows counts tenths of microseconds from 1601. */
static int64_t nanoseconds(int64_t time) {
    return (int64_t)(((uint64_t)time - UINT64_C(116444736000000000)) * 100);
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

pf_file_stamp pf_os_stamp(const char *path) {
    HANDLE file = pf_open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE)
        file =
            pf_open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE) return (pf_file_stamp){0};
    BY_HANDLE_FILE_INFORMATION info;
    FILE_BASIC_INFO times;
    const bool known = GetFileInformationByHandle(file, &info) &&
                       GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    if (!known) return (pf_file_stamp){0};
    /* FAT keeps no time of change. */
    const int64_t written = times.LastWriteTime.QuadPart, changed = times.ChangeTime.QuadPart;
    return (pf_file_stamp){info.dwVolumeSerialNumber,
                           join_halves(info.nFileIndexHigh, info.nFileIndexLow),
                           join_halves(info.nFileSizeHigh, info.nFileSizeLow), nanoseconds(written),
                           nanoseconds(changed ? changed : written)};
}

int64_t pf_os_now(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds((int64_t)join_halves(now.dwHighDateTime, now.dwLowDateTime));
}

static pf_status read_open_file(HANDLE file, const pf_allocator *allocator, const char *path,
                                char **bytes, size_t *size, pf_error *error) {
    const pf_place place = {.file = path};
    BY_HANDLE_FILE_INFORMATION info;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &info) ||
        info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return pf_fail(error, place, "is not a regular file");
    PF_TRY(pf_check_file_size(join_halves(info.nFileSizeHigh, info.nFileSizeLow), path, error));
    *size = info.nFileSizeLow;
    *bytes = pf_file_buffer(allocator, *size);
    if (!*bytes) return PF_NO_MEMORY;
    DWORD count = 0;
    if (!ReadFile(file, *bytes, info.nFileSizeLow, &count, NULL))
        return pf_os_fail(path, "read", error);
    return count == *size ? PF_OK : pf_fail(error, place, "shrank while being read");
}

pf_status pf_os_read(void *context, const pf_allocator *allocator, const char *path, char **bytes,
                     size_t *size, pf_error *error) {
    (void)context;
    *bytes = NULL;
    HANDLE file = pf_open_shared(path, GENERIC_READ, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) {
        const pf_status status = pf_os_fail(path, "read", error);
        if (status != PF_NOT_FOUND || pf_os_stamp(path).changed == 0) return status;
        return pf_fail(error, (pf_place){.file = path},
                       "is a symbolic link whose target is missing");
    }
    const pf_status status = read_open_file(file, allocator, path, bytes, size, error);
    CloseHandle(file);
    if (status == PF_OK) return PF_OK;
    pf_free(allocator, *bytes);
    *bytes = NULL;
    return status;
}

pf_status pf_os_list(const char *folder, pf_entry_visitor *visit, void *context, pf_error *error) {
    char name[PF_PATH_SIZE];
    wchar_t pattern[PF_PATH_SIZE];
    WIN32_FIND_DATAW entry;
    SetLastError(ERROR_FILENAME_EXCED_RANGE);
    HANDLE search = INVALID_HANDLE_VALUE;
    if (snprintf(name, sizeof name, "%s/*", folder) < PF_PATH_SIZE && pf_widen(name, pattern))
        search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) return pf_os_fail(folder, "read", error);
    do {
        if (pf_narrow(entry.cFileName, name, sizeof name) && strcmp(name, ".") != 0 &&
            strcmp(name, "..") != 0)
            visit(context, name, entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
    } while (FindNextFileW(search, &entry));
    const pf_status status =
        GetLastError() == ERROR_NO_MORE_FILES ? PF_OK : pf_os_fail(folder, "read", error);
    FindClose(search);
    return status;
}

bool pf_os_current_folder(char *name, size_t size) {
    wchar_t wide[PF_PATH_SIZE];
    const DWORD length = GetCurrentDirectoryW(PF_PATH_SIZE, wide);
    return length > 0 && length < PF_PATH_SIZE && pf_narrow(wide, name, size);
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

void pf_os_stay_loaded(void) {
    HMODULE library = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       L"an address in this library", &library);
}
