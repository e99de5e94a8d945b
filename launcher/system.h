// What the launcher needs of the system. posix.c and windows.c each supply it. All text is UTF-8.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { EXIT_DAEMON = 3, EXIT_INTERRUPTED = 130 };

// In relay.c, for the others.
int launch(char **words, char **variables);
_Noreturn void fail(const char *what, const char *path, const char *hint);
void *allocate(size_t size);
char *joined(const char *first, const char *second);

// This program's file, with links resolved, and the working directory. Each is NULL if it is not known.
char *own_path(void);
char *working_directory(void);
// NULL if it is empty or not set.
const char *variable(const char *name);
void set_variable(const char *name, const char *value);
bool prints_to_terminal(void);

// False if no daemon of this user's listens, or if it takes Python to work out the address.
bool connect_daemon(void);
// Each moves all `size` bytes or is false. One thread may send while another receives.
bool send_daemon(const void *data, size_t size);
bool receive_daemon(void *data, size_t size);

// 0 at the end of the input.
size_t read_stdin(void *data, size_t room);
// `stream` is 1 or 2. Returns 0, or the errno of the failure.
int print(int stream, const char *text, size_t size);
bool in_background(void (*work)(void));

// Runs `program`, with `option` (unless it is NULL) before the user's words, and exits as it does.
// It returns only if the program cannot be started.
void become(const char *program, const char *option);

// In installed.c or unpack.c: becomes the Python launcher.
_Noreturn void become_python(void);
