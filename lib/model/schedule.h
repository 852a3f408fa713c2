/* How tasks are dealt to threads. */
#pragma once

#include <glib.h>

typedef enum { TC_STATIC, TC_DYNAMIC, TC_GUIDED, TC_TASKS } TcScheduleKind;

typedef struct {
    TcScheduleKind kind;
    guint64 chunk; /* 0 if none is given */
    gboolean monotonic;
} TcSchedule;

/* Reads the syntax of OMP_SCHEDULE, or "tasks". False for anything else. */
gboolean tc_schedule_parse(const char *text, TcSchedule *schedule);

/* The caller frees it. */
char *tc_schedule_format(TcSchedule schedule);
