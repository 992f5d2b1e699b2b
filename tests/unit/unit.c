#include "unit.h"

#include "text/text.h"

enum {
    TIMEOUT_SECONDS = 60,
    MAX_HEX = 256,
};

static SRunner *runner;

void unit_add_suite(const char *name, const TTest *const *tests, size_t count)
{
    Suite *suite = suite_create(name);
    TCase *all = tcase_create(name);
    tcase_set_timeout(all, TIMEOUT_SECONDS);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(all, tests[i]);
    suite_add_tcase(suite, all);
    if (runner)
        srunner_add_suite(runner, suite);
    else
        runner = srunner_create(suite);
}

const char *unit_hex(struct bytes bytes)
{
    static char digits[2 * MAX_HEX + 1];
    ck_assert_uint_le(bytes.size, MAX_HEX);
    *text_write_hex(digits, bytes.data, bytes.size) = '\0';
    return digits;
}

int main(void)
{
    srunner_run_all(runner, CK_NORMAL);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
