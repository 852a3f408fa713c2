/* Gives each run the same standard input. */
#pragma once

#include <glib.h>
#include <poll.h>

typedef struct TcSameInput TcSameInput;

/* Of the file `path`, or of the caller's own if that is NULL. What a pipe brings is kept in
 * `scratch`. */
TcSameInput *tc_same_input_new(const char *path, const char *scratch, GError **error);
void tc_same_input_free(TcSameInput *input);

/* One that no later call repeats, if the input is a pipe that has not ended. */
const char *tc_same_input_digest(const TcSameInput *input);

/* Returns a run's descriptor, which lasts until tc_same_input_end, or -1. */
int tc_same_input_begin(TcSameInput *input, GError **error);
void tc_same_input_end(TcSameInput *input);

/* During a run, call tc_same_input_feed whenever this is ready. Its descriptor may be -1. */
struct pollfd tc_same_input_awaited(const TcSameInput *input);
gboolean tc_same_input_feed(TcSameInput *input, GError **error);
