/* What `corefs-tool data` prints. `source` is NULL if there is none. */
#ifndef TOOL_DATA_REPORT_H
#define TOOL_DATA_REPORT_H

#include "tree/data/survey.h"

void data_report_print(const struct survey *survey, const char *source);
void data_report_print_json(const struct survey *survey, const char *source);

#endif
