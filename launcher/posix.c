// The launcher's system on Linux and macOS.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sys/auxv.h>
#endif

#include "system.h"

// As in seedb/common/socket_address.py.
enum { LONGEST_SOCKET_PATH = 100 };

extern char **environ;
static char **user_words;
static int connection = -1;

static void interrupted(int number) {
    (void)number;
    _Exit(EXIT_INTERRUPTED);
}

int main(int count, char **words) {
    // Open any closed standard stream, or the socket would take its file descriptor.
    int spare;
    do spare = open("/dev/null", O_RDWR);
    while (spare >= 0 && spare <= 2);
    if (spare >= 0) close(spare);
    signal(SIGPIPE, SIG_IGN);
    if (signal(SIGINT, interrupted) == SIG_IGN) signal(SIGINT, SIG_IGN);
    user_words = words + (count > 0);
    return launch(user_words, environ);
}

char *own_path(void) {
#ifdef __APPLE__
    char path[PATH_MAX];
    uint32_t room = sizeof path;
    return _NSGetExecutablePath(path, &room) ? NULL : realpath(path, NULL);
#else
    // Unlike /proc/self/exe, this is there in a sandbox without /proc.
    return realpath((const char *)getauxval(AT_EXECFN), NULL);
#endif
}

char *working_directory(void) { return getcwd(NULL, 0); }

const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

void set_variable(const char *name, const char *value) {
    if (setenv(name, value, 1)) fail("cannot set", name, "end other programs; the command may have run");
}

bool prints_to_terminal(void) { return isatty(1) || isatty(2); }

bool connect_daemon(void) {
    const char *folder, *below;
    if ((folder = variable("SEEDB_HOME"))) below = "";
    else if ((folder = variable("XDG_STATE_HOME"))) below = "/seedb";
    else if ((folder = variable("HOME"))) below = "/.local/state/seedb";
    // Python resolves `..` by name, which after a link is another folder than the kernel's.
    if (!folder || folder[0] != '/' || strstr(folder, "/..")) return false;

    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = snprintf(address.sun_path, sizeof address.sun_path, "%s%s/daemon.sock", folder, below);
    if (length < 0 || length > LONGEST_SOCKET_PATH) return false;
    // A call carries the environment, so no other user may get one.
    struct stat file;
    if (stat(address.sun_path, &file) || file.st_uid != getuid()) return false;
    connection = socket(AF_UNIX, SOCK_STREAM, 0);
    return connection >= 0 && !fcntl(connection, F_SETFD, FD_CLOEXEC) &&
           !connect(connection, (struct sockaddr *)&address, sizeof address);
}

// After a failed read or write: whether to repeat it. Another program may have made a stream non-blocking.
static bool became_ready(int file, short event) {
    if (errno == EAGAIN) return poll(&(struct pollfd){.fd = file, .events = event}, 1, -1) > 0 || errno == EINTR;
    return errno == EINTR;
}

static size_t read_some(int file, void *data, size_t room) {
    ssize_t size;
    do size = read(file, data, room);
    while (size < 0 && became_ready(file, POLLIN));
    return size < 0 ? 0 : (size_t)size;
}

int print(int stream, const char *text, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(stream, text + done, size - done);
        if (written >= 0) done += (size_t)written;
        else if (!became_ready(stream, POLLOUT)) return errno;
    }
    return 0;
}

bool send_daemon(const void *data, size_t size) { return !print(connection, data, size); }

bool receive_daemon(void *data, size_t size) {
    for (size_t done = 0, got; done < size; done += got)
        if (!(got = read_some(connection, (char *)data + done, size - done))) return false;
    return true;
}

size_t read_stdin(void *data, size_t room) { return read_some(0, data, room); }

static void *run_thread(void *work) {
    ((void (*)(void))work)();
    return NULL;
}

bool in_background(void (*work)(void)) {
    pthread_t thread;
    return !pthread_create(&thread, NULL, run_thread, (void *)work) && !pthread_detach(thread);
}

void become(const char *program, const char *option) {
    size_t count = 0, start = option ? 2 : 1;
    while (user_words[count]) count++;
    const char **words = allocate((start + count + 1) * sizeof *words);
    words[0] = program;
    words[1] = option;
    memcpy(words + start, user_words, count * sizeof *words);
    execv(program, (char **)words);
}
