/* Turns a report's document into one of the output formats. */
#pragma once

#include "lib/report/document.h"

typedef enum { TC_FORMAT_TEXT, TC_FORMAT_JSON } TcFormat;

typedef struct {
    TcFormat format;
    gboolean colour, brief; /* for text */
} TcRendering;

gboolean tc_format_parse(const char *name, TcFormat *format, GError **error);

/* The caller frees it. */
char *tc_render(const json_t *report, TcRendering rendering);
