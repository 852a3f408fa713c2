/* Writes this process's log. It keeps no descriptor open, since the program may close any. */
#pragma once

#include "valgrind/tool/base.h"

extern const HChar *log_directory;

void log_record(enum check_kind kind, const UWord *values);
#define LOG(kind, ...) log_record(kind, (const UWord[CHECK_VALUES]){__VA_ARGS__})

Bool log_has_record(enum check_kind kind, const UWord *values);
#define LOG_HAS(kind, ...) log_has_record(kind, (const UWord[CHECK_VALUES]){__VA_ARGS__})

/* Does nothing, and returns False, if the log has that very record. */
Bool log_new_record(enum check_kind kind, const UWord *values);
#define LOG_ONCE(kind, ...) log_new_record(kind, (const UWord[CHECK_VALUES]){__VA_ARGS__})

/* True the first time that it is asked about this id. */
Bool log_lacks(enum check_kind kind, UWord id);

void log_text(const HChar *text, SizeT length);
void log_flush(void);
void log_end(Bool by_signal);

/* Leaves one of the format's messages in Valgrind's file, once. */
void log_limit(const HChar *message);

/* Before a fork or an exec, since what follows could not say that it is shut out of the result. */
void log_check_access(void);

/* For the child of a fork, which gets a log of its own. */
void log_restart(void);

/* The module whose code or static data holds `address`, as a place in code; or 0. */
UWord log_module(Addr address, Span *extent, Addr *bias);
UWord log_code(Addr address);
