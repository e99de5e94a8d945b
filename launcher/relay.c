// The `seedb` command. It hands its words, directory and environment to a running daemon, and prints what
// comes back. Everything else is left to the Python launcher: starting the daemon, local commands, and the
// wording of errors. seedb/common/frames.py describes what is sent.
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"

static const char GREETING[] = "seedb launcher 1\n";
enum { CALL = 'c', INPUT = 'i', STARTED = 's', STDOUT = '1', STDERR = '2', READ = 'r', EXIT = 'x', REFUSED = 'n' };
enum { HEADER = 5, INPUT_PIECE = 1 << 15 };

_Noreturn void fail(const char *what, const char *path, const char *hint) {
    const char *parts[] = {"✗ [DAEMON] ", what, " ", path, ": ", strerror(errno), "\n  → ", hint, "\n"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) print(2, parts[i], strlen(parts[i]));
    _Exit(EXIT_DAEMON);
}

void *allocate(size_t size) {
    void *memory = calloc(size ? size : 1, 1);
    if (!memory) fail("cannot allocate", "memory", "end other programs; the command may have run");
    return memory;
}

char *joined(const char *first, const char *second) {
    size_t split = strlen(first), rest = strlen(second) + 1;
    char *whole = allocate(split + rest);
    memcpy(whole, first, split);
    memcpy(whole + split, second, rest);
    return whole;
}

// `frame` has room for its header, and then `size` bytes.
static bool send_frame(char *frame, char kind, size_t size) {
    frame[0] = kind;
    for (int i = 0; i < 4; i++) frame[1 + i] = (char)(size >> 8 * i);
    return send_daemon(frame, HEADER + size);
}

// Adds a field for each text, and returns the new end. With no `frame` it only measures.
static size_t add_fields(char *frame, size_t end, char letter, char **texts) {
    for (; *texts; texts++) {
        size_t size = strlen(*texts) + 1;
        if (frame) {
            frame[end] = letter;
            memcpy(frame + end + 1, *texts, size);
        }
        end += 1 + size;
    }
    return end;
}

static bool send_call(char *self, char *directory, char **words, char **variables) {
    char *terminal = prints_to_terminal() ? "1" : NULL;
    char **fields[] = {(char *[]){self, NULL}, (char *[]){directory, NULL}, (char *[]){terminal, NULL}, words,
                       variables};
    const char letters[] = "ldtwe";
    size_t size = HEADER, end = HEADER;
    for (int i = 0; letters[i]; i++) size = add_fields(NULL, size, letters[i], fields[i]);
    char *frame = allocate(size);
    for (int i = 0; letters[i]; i++) end = add_fields(frame, end, letters[i], fields[i]);
    bool sent = send_daemon(GREETING, strlen(GREETING)) && send_frame(frame, CALL, size - HEADER);
    free(frame);
    return sent;
}

// If the daemon has gone, the main thread says so.
static void send_input(void) {
    char frame[HEADER + INPUT_PIECE];
    send_frame(frame, INPUT, read_stdin(frame + HEADER, INPUT_PIECE));
}

// Has Python report a failure to print, or with 0 the loss of the daemon. The command is not run again.
static _Noreturn void report(int error) {
    char number[16];
    snprintf(number, sizeof number, "%d", error);
    set_variable("_SEEDB_FAULT", number);
    become_python();
}

// Returns the exit status, or -1 if the daemon ran nothing.
static int follow(void) {
    for (bool first = true;; first = false) {
        unsigned char header[HEADER];
        if (!receive_daemon(header, HEADER)) {
            // A daemon that was just killed still takes connections for a moment.
            if (first) return -1;
            report(0);
        }
        int kind = header[0];
        if (kind == STARTED) continue;
        // A daemon that does not know the greeting answers it with an error in JSON.
        if (first && (kind == REFUSED || kind == '{')) return -1;
        uint32_t number = header[1] | header[2] << 8 | header[3] << 16 | (uint32_t)header[4] << 24;
        if (kind == EXIT) return number & 0xff;
        if (kind == READ) {
            // Output and the daemon's end must get through while stdin is silent.
            if (!in_background(send_input)) send_input();
            continue;
        }
        if (kind != STDOUT && kind != STDERR) report(0);
        char *text = allocate(number);
        if (!receive_daemon(text, number)) report(0);
        int error = print(kind == STDOUT ? 1 : 2, text, number);
        free(text);
        if (error == EPIPE) return 0;
        if (error) report(error);
    }
}

int launch(char **words, char **variables) {
    char *self = own_path(), *directory = working_directory();
    bool sent = self && directory && !getenv("_SEEDB_COMPLETE") && connect_daemon() &&
                send_call(self, directory, words, variables);
    int status = sent ? follow() : -1;
    if (status < 0) {
        // Python tells the daemon which code this file stands for, so that the next command is taken.
        if (self) set_variable("_SEEDB_LAUNCHER", self);
        become_python();
    }
    free(self);
    free(directory);
    return status;
}
