// In the one-file program, Python and seedb are inside it, and are unpacked on first use. one_file.py writes
// the archive, and defines ARCHIVE (its file) and RUNTIME (a folder name that differs for each archive).
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "system.h"

// The system reads these pages only when they are used, so they cost a warm command nothing.
static const unsigned char archive[] = {
#embed ARCHIVE
};

enum { END = 0, FOLDER = 'd', PROGRAM = 'x' };

#ifdef _WIN32
#include <direct.h>

#include "windows_text.h"

#define DATA_VARIABLE "LOCALAPPDATA"
static const char PYTHON[] = "\\bin\\python.exe", SEPARATOR = '\\';

static const char *data_folder(void) { return variable(DATA_VARIABLE); }

// This form lifts the limit of 260 characters.
static wchar_t *long_path(const char *path) {
    wchar_t *full = _wfullpath(NULL, wide(path), 0);
    if (!full || full[1] != L':') return wide(path);
    return wcscat(wcscpy(allocate((wcslen(full) + 5) * sizeof *full), L"\\\\?\\"), full);
}

static bool exists(const char *path) { return GetFileAttributesW(long_path(path)) != INVALID_FILE_ATTRIBUTES; }

static bool make_folder(const char *path) { return !_wmkdir(long_path(path)) || exists(path); }

static int create(const char *path, bool executable) {
    (void)executable;
    return _wopen(long_path(path), O_WRONLY | O_CREAT | O_TRUNC | O_BINARY, S_IREAD | S_IWRITE);
}

static bool lock(int file) {
    return LockFileEx((HANDLE)_get_osfhandle(file), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){0});
}

// A virus scanner may hold the new files for a moment.
static bool publish(const char *draft, const char *folder) {
    for (int tries = 0; _wrename(long_path(draft), long_path(folder)); Sleep(100))
        if (errno != EACCES || ++tries == 300) return false;
    return true;
}
#else
#include <sys/file.h>

#define DATA_VARIABLE "XDG_DATA_HOME"
static const char PYTHON[] = "/bin/python", SEPARATOR = '/';

static const char *data_folder(void) {
    const char *folder = variable(DATA_VARIABLE);
    if (folder && folder[0] == '/') return folder;
    return (folder = variable("HOME")) ? joined(folder, "/.local/share") : NULL;
}

static bool exists(const char *path) { return !access(path, F_OK); }

static bool make_folder(const char *path) { return !mkdir(path, 0700) || errno == EEXIST; }

static int create(const char *path, bool executable) {
    return open(path, O_WRONLY | O_CREAT | O_TRUNC, executable ? 0700 : 0600);
}

static bool lock(int file) { return !flock(file, LOCK_EX); }

static bool publish(const char *draft, const char *folder) { return !rename(draft, folder); }
#endif

static const char NO_ROOM[] = "set " DATA_VARIABLE " to a folder that you can write to, with 500 MB free";

static void make_folders_above(char *path) {
    for (char *end = path + 1; *end; end++) {
        char separator = *end;
        if (separator != '/' && separator != SEPARATOR) continue;
        *end = '\0';
        // A failure shows when the file below is made.
        make_folder(path);
        *end = separator;
    }
}

// The next `size` bytes of the archive.
static void take(void *data, size_t size) {
    static ZSTD_DStream *stream;
    static ZSTD_inBuffer packed = {archive, sizeof archive, 0};
    if (!stream) stream = ZSTD_createDStream();
    for (ZSTD_outBuffer wanted = {data, size, 0}; wanted.pos < size;) {
        if (stream && !ZSTD_isError(ZSTD_decompressStream(stream, &wanted, &packed))) continue;
        errno = EIO;
        fail("cannot read the archive in", "this program", "download it again, and compare its checksum");
    }
}

static size_t take_number(void) {
    unsigned char bytes[4];
    take(bytes, sizeof bytes);
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool write_file(const char *path, bool executable, size_t size) {
    static char piece[1 << 18];
    int file = create(path, executable);
    if (file < 0) return false;
    for (size_t length; size; size -= length) {
        take(piece, length = size < sizeof piece ? size : sizeof piece);
        // A short write sets no error.
        errno = ENOSPC;
        if (write(file, piece, length) != (ssize_t)length) return false;
    }
    return !close(file);
}

// Each entry is its kind, its path after its length, and for a file its content after its length.
static void extract(const char *folder) {
    for (size_t kind; (kind = take_number()) != END;) {
        size_t length = take_number();
        char *name = allocate(length + 1);
        take(name, length);
        char *path = joined(folder, name);
        if (!(kind == FOLDER ? make_folder(path) : write_file(path, kind == PROGRAM, take_number())))
            fail("cannot write", path, NO_ROOM);
        free(name);
        free(path);
    }
    // Reaching the end of the stream has zstd compare its checksum.
    take(&(char){0}, 1);
}

// The folder gets its name only when it is whole. A draft that was interrupted is written over.
static void unpack(const char *folder) {
    char *draft = joined(folder, ".draft"), *lock_path = joined(folder, ".lock");
    make_folders_above(lock_path);
    int held = create(lock_path, false);
    if (held < 0 || !lock(held)) fail("cannot write", lock_path, NO_ROOM);
    if (!exists(folder)) {
        if (!make_folder(draft)) fail("cannot write", draft, NO_ROOM);
        extract(draft);
        if (!publish(draft, folder)) fail("cannot write", folder, NO_ROOM);
    }
    close(held);
}

_Noreturn void become_python(void) {
    const char *data = data_folder();
    errno = ENOENT;
    if (!data) fail("cannot find", "a home folder", NO_ROOM);
    char *folder = joined(data, "/seedb/runtime/" RUNTIME);
    for (char *slash = folder; SEPARATOR != '/' && (slash = strchr(slash, '/'));) *slash = SEPARATOR;
    if (!exists(folder)) unpack(folder);
    char *python = joined(folder, PYTHON);
    become(python, "-mseedb.cli");
    fail("cannot run", python, joined("delete this folder, which is then unpacked again: ", folder));
}
