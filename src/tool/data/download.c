#include "tool/data/download.h"

#define CURL_DISABLE_TYPECHECK /* its macros call the library directly */
#include <curl/curl.h>

#include "base/dynamic_library.h"
#include "corefs/corefs.h"
#include "tool/progress.h"

#define FUNCTIONS(X)  \
    X(curl_easy_init) \
    X(curl_easy_setopt) X(curl_easy_perform) X(curl_easy_cleanup) X(curl_easy_strerror)

static struct {
    FUNCTIONS(DYNAMIC_POINTER)
} api;
static struct dynamic_library libcurl = DYNAMIC_LIBRARY("libcurl.so.4", FUNCTIONS, api);

enum {
    TIMEOUT_SECONDS = 30, /* for connecting, and for a transfer that has stalled */
    MAX_REDIRECTS = 10,
};

static size_t append(char *data, size_t size, size_t count, void *content)
{
    buffer_append(content, data, size * count);
    return ((struct buffer *)content)->failed ? 0 : size * count;
}

static int show_progress(void *name, curl_off_t total, curl_off_t done, curl_off_t upload_total,
                         curl_off_t uploaded)
{
    (void)upload_total, (void)uploaded;
    progress_show_transfer(name, (uint64_t)done, (uint64_t)total);
    return 0;
}

bool download_to_buffer(const char *url, const char *name, size_t max_size, struct buffer *content,
                        struct error *error)
{
    *content = buffer_empty(max_size + 1); /* with its terminator */
    if (!dynamic_library_load(&libcurl, error))
        return false;
    CURL *curl = api.curl_easy_init();
    if (!curl)
        return error_no_memory(error);

    char cause[CURL_ERROR_SIZE] = "";
    api.curl_easy_setopt(curl, CURLOPT_URL, url);
    api.curl_easy_setopt(curl, CURLOPT_USERAGENT, "corefs/" COREFS_VERSION);
    api.curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    api.curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    api.curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    api.curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    api.curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)TIMEOUT_SECONDS);
    api.curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)TIMEOUT_SECONDS);
    api.curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    api.curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append);
    api.curl_easy_setopt(curl, CURLOPT_WRITEDATA, content);
    api.curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, show_progress);
    api.curl_easy_setopt(curl, CURLOPT_XFERINFODATA, name);
    api.curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);

    progress_begin();
    CURLcode result = api.curl_easy_perform(curl);
    progress_erase();
    api.curl_easy_cleanup(curl);

    if (content->over_limit)
        return format_error(error, NO_OFFSET, "it is larger than the %zu bytes expected", max_size);
    return buffer_check(content, error) &&
           (result == CURLE_OK ||
            format_error(error, NO_OFFSET, "%s",
                         cause[0] != '\0' ? cause : api.curl_easy_strerror(result)));
}
