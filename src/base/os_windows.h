/* Windows's own header, and its UTF-16 paths. For os_windows.c and os_tool_windows.c alone. */
#ifndef PF_BASE_OS_WINDOWS_H
#define PF_BASE_OS_WINDOWS_H

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include "base/os.h"

static inline bool pf_widen(const char *path, wchar_t wide[PF_PATH_SIZE]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PF_PATH_SIZE) > 0;
}

/* Also turns each backslash into a slash. */
static inline bool pf_narrow(const wchar_t *wide, char *name, size_t size) {
    const int room = (int)PF_MIN(size, PF_PATH_SIZE);
    if (room == 0 || !WideCharToMultiByte(CP_UTF8, 0, wide, -1, name, room, NULL, NULL))
        return false;
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\')) *slash = '/';
    return true;
}

/* Opens a file or a folder. An editor may still save, rename or delete it meanwhile. */
static inline HANDLE pf_open_shared(const char *path, DWORD access, DWORD disposition,
                                    DWORD flags) {
    wchar_t wide[PF_PATH_SIZE];
    if (!pf_widen(path, wide)) return INVALID_HANDLE_VALUE;
    return CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       disposition, FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
}

#endif
