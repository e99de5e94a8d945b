// The launcher's system on Windows. The process is short-lived, so converted text is not freed.
#include <windows.h>

#include <aclapi.h>
#include <bcrypt.h>
#include <direct.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"
#include "windows_text.h"

enum { LONGEST_TEXT = 32768, BUSY_MS = 5000, DIGEST_BYTES = 10 };

static HANDLE connection = INVALID_HANDLE_VALUE;
static volatile bool child_runs;

static char *narrow(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *converted = allocate(size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, converted, size, NULL, NULL);
    return converted;
}

static char **all_narrow(wchar_t **texts) {
    size_t count = 0;
    while (texts[count]) count++;
    char **converted = allocate((count + 1) * sizeof *converted);
    for (size_t i = 0; i < count; i++) converted[i] = narrow(texts[i]);
    return converted;
}

static char **environment(void) {
    const wchar_t *block = GetEnvironmentStringsW();
    size_t count = 0;
    for (const wchar_t *entry = block; *entry; entry += wcslen(entry) + 1) count++;
    char **entries = allocate((count + 1) * sizeof *entries);
    for (size_t i = 0; i < count; i++, block += wcslen(block) + 1) entries[i] = narrow(block);
    return entries;
}

// A child gets Ctrl-C too, and decides for itself.
static BOOL WINAPI interrupted(DWORD event) {
    if (event != CTRL_C_EVENT) return FALSE;
    if (!child_runs) _Exit(EXIT_INTERRUPTED);
    return TRUE;
}

// Keeps MinGW from expanding * and ? in the words.
int _dowildcard = 0;

int wmain(int count, wchar_t **words) {
    SetConsoleCtrlHandler(interrupted, TRUE);
    return launch(all_narrow(words + (count > 0)), environment());
}

char *own_path(void) {
    static wchar_t path[LONGEST_TEXT], resolved[LONGEST_TEXT];
    if (!GetModuleFileNameW(NULL, path, LONGEST_TEXT)) return NULL;
    if (!(GetFileAttributesW(path) & FILE_ATTRIBUTE_REPARSE_POINT)) return narrow(path);
    HANDLE file = CreateFileW(path, 0, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    DWORD length = GetFinalPathNameByHandleW(file, resolved, LONGEST_TEXT, 0);
    CloseHandle(file);
    return narrow(length && length < LONGEST_TEXT ? resolved : path);
}

char *working_directory(void) {
    wchar_t *path = _wgetcwd(NULL, 0);
    return path ? narrow(path) : NULL;
}

const char *variable(const char *name) {
    static wchar_t value[LONGEST_TEXT];
    return GetEnvironmentVariableW(wide(name), value, LONGEST_TEXT) ? narrow(value) : NULL;
}

void set_variable(const char *name, const char *value) {
    if (!SetEnvironmentVariableW(wide(name), wide(value)))
        fail("cannot set", name, "end other programs; the command may have run");
}

static HANDLE standard(int stream) {
    return GetStdHandle(stream == 0 ? STD_INPUT_HANDLE : stream == 1 ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

static bool is_console(int stream) { return GetConsoleMode(standard(stream), &(DWORD){0}); }

bool prints_to_terminal(void) { return is_console(1) || is_console(2); }

// As in seedb/common/socket_address.py. Where the two differ, no such pipe exists and Python takes over.
static char *pipe_name(void) {
    const char *given;
    wchar_t *folder = NULL;
    if ((given = variable("SEEDB_HOME"))) folder = given[0] == '~' ? NULL : _wfullpath(NULL, wide(given), 0);
    else if ((given = variable("XDG_STATE_HOME"))) folder = wide(joined(given, "\\seedb"));
    else if ((given = variable("USERPROFILE"))) folder = wide(joined(given, "/.local/state\\seedb"));
    if (!folder) return NULL;

    char *text = narrow(CharLowerW(folder)), digits[2 * DIGEST_BYTES + 1];
    BCRYPT_ALG_HANDLE sha256;
    UCHAR digest[32];
    if (BCryptOpenAlgorithmProvider(&sha256, BCRYPT_SHA256_ALGORITHM, NULL, 0) ||
        BCryptHash(sha256, NULL, 0, (UCHAR *)text, (ULONG)strlen(text), digest, sizeof digest))
        return NULL;
    for (int i = 0; i < DIGEST_BYTES; i++) snprintf(digits + 2 * i, 3, "%02x", digest[i]);
    return joined("\\\\.\\pipe\\seedb-", digits);
}

static bool is_ours(HANDLE pipe) {
    HANDLE token;
    PSID owner;
    PSECURITY_DESCRIPTOR descriptor;
    DWORD room = sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE;
    TOKEN_USER *user = allocate(room);
    return OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
           GetTokenInformation(token, TokenUser, user, room, &room) &&
           !GetSecurityInfo(pipe, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL, NULL, NULL,
                            &descriptor) &&
           owner && EqualSid(owner, user->User.Sid);
}

bool connect_daemon(void) {
    const char *name = pipe_name();
    if (!name) return false;
    // The server may learn who calls, but may not act as them.
    DWORD flags = FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
    do connection = CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING, flags, NULL);
    while (connection == INVALID_HANDLE_VALUE && GetLastError() == ERROR_PIPE_BUSY &&
           WaitNamedPipeA(name, BUSY_MS));
    // A call carries the environment, so no other user may get one.
    return connection != INVALID_HANDLE_VALUE && is_ours(connection);
}

// Overlapped, since a plain read would hold up the other thread's write.
static bool transfer(char *data, size_t size, bool sending) {
    HANDLE event = CreateEventW(NULL, TRUE, FALSE, NULL);
    for (DWORD moved; size; data += moved, size -= moved) {
        OVERLAPPED operation = {.hEvent = event};
        BOOL done = sending ? WriteFile(connection, data, (DWORD)size, NULL, &operation)
                            : ReadFile(connection, data, (DWORD)size, NULL, &operation);
        if (!done && GetLastError() != ERROR_IO_PENDING) break;
        if (!GetOverlappedResult(connection, &operation, &moved, TRUE)) break;
    }
    CloseHandle(event);
    return !size;
}

bool send_daemon(const void *data, size_t size) { return transfer((char *)data, size, true); }

bool receive_daemon(void *data, size_t size) { return transfer(data, size, false); }

size_t read_stdin(void *data, size_t room) {
    DWORD size;
    if (!is_console(0)) return ReadFile(standard(0), data, (DWORD)room, &size, NULL) ? size : 0;
    wchar_t typed[4096];
    const wchar_t control_z = 0x1a;
    if (!ReadConsoleW(standard(0), typed, ARRAYSIZE(typed), &size, NULL) || !size || *typed == control_z) return 0;
    return WideCharToMultiByte(CP_UTF8, 0, typed, size, data, (int)room, NULL, NULL);
}

// A console takes UTF-16, whatever its code page.
static bool print_on_console(HANDLE console, const char *text, size_t size) {
    wchar_t *converted = allocate(size * sizeof *converted);
    DWORD length = MultiByteToWideChar(CP_UTF8, 0, text, (int)size, converted, (int)size), done = 0, written;
    while (done < length && WriteConsoleW(console, converted + done, length - done, &written, NULL)) done += written;
    free(converted);
    return done == length;
}

int print(int stream, const char *text, size_t size) {
    HANDLE file = standard(stream);
    if (!file || file == INVALID_HANDLE_VALUE) return 0;
    if (is_console(stream)) return print_on_console(file, text, size) ? 0 : EIO;
    for (DWORD written; size; text += written, size -= written) {
        if (WriteFile(file, text, (DWORD)size, &written, NULL)) continue;
        if (GetLastError() == ERROR_DISK_FULL) return ENOSPC;
        return GetFileType(file) == FILE_TYPE_PIPE ? EPIPE : EIO;
    }
    return 0;
}

static DWORD WINAPI run_thread(void *work) {
    ((void (*)(void))work)();
    return 0;
}

bool in_background(void (*work)(void)) {
    HANDLE thread = CreateThread(NULL, 0, run_thread, (void *)work, 0, NULL);
    return thread && CloseHandle(thread);
}

// The command line after the program's name, as it was typed, so that nothing needs quoting again.
static const wchar_t *user_words(void) {
    const wchar_t *rest = GetCommandLineW();
    for (bool quoted = false; *rest && (quoted || (*rest != L' ' && *rest != L'\t')); rest++)
        quoted ^= *rest == L'"';
    return rest;
}

// The child ends with this process. What the child starts, such as the daemon, does not.
static void tie_to_us(HANDLE child) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        AssignProcessToJobObject(job, child);
}

void become(const char *program, const char *option) {
    // The daemon takes the hang-up as the end of the command.
    if (connection != INVALID_HANDLE_VALUE) {
        CancelIoEx(connection, NULL);
        CloseHandle(connection);
    }
    const wchar_t *start = wide(joined(joined("\"", program), joined("\" ", option ? option : "")));
    wchar_t *line = allocate((wcslen(start) + wcslen(user_words()) + 1) * sizeof *line);
    wcscat(wcscpy(line, start), user_words());
    STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    HANDLE *streams[] = {&startup.hStdInput, &startup.hStdOutput, &startup.hStdError};
    for (int i = 0; i < 3; i++)
        SetHandleInformation(*streams[i] = standard(i), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    PROCESS_INFORMATION child;
    child_runs = true;
    if (!CreateProcessW(wide(program), line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
        errno = GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
        return;
    }
    tie_to_us(child.hProcess);
    DWORD status = EXIT_DAEMON;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    _Exit((int)status);
}
