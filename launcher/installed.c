// In an installed package, the Python launcher is a script beside this program.
#include <string.h>

#include "system.h"

#ifdef _WIN32
static const char SEPARATOR = '\\', SCRIPT[] = "seedb-python.exe";
#else
static const char SEPARATOR = '/', SCRIPT[] = "seedb-python";
#endif

_Noreturn void become_python(void) {
    const char *hint = "install seedb again; link to this program rather than copy it";
    char *folder = own_path();
    if (!folder) fail("cannot find", SCRIPT, hint);
    strrchr(folder, SEPARATOR)[1] = '\0';
    char *script = joined(folder, SCRIPT);
    become(script, NULL);
    fail("cannot run", script, hint);
}
