#pragma once

#include <windows.h>

#include "system.h"

// UTF-8 as UTF-16.
static inline wchar_t *wide(const char *text) {
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *converted = allocate(length * sizeof *converted);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, converted, length);
    return converted;
}
