#include "base/dynamic_library.h"

#include <dlfcn.h>
#include <string.h>

static bool load(const struct dynamic_library *library)
{
    void *handle = dlopen(library->file_name, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; handle && library->symbols[i]; i++) {
        void *function = dlsym(handle, library->symbols[i]);
        if (!function)
            return false;
        memcpy((char *)library->pointers + i * sizeof function, &function, sizeof function);
    }
    return handle != NULL;
}

bool dynamic_library_load(struct dynamic_library *library, struct error *error)
{
    pthread_mutex_lock(&library->lock);
    bool is_loaded = library->is_loaded = library->is_loaded || load(library);
    pthread_mutex_unlock(&library->lock);
    if (is_loaded)
        return true;
    format_error(error, NO_OFFSET, "a library is missing: %s", dlerror());
    return error_remedy(error, "install the package that has %s", library->file_name);
}
