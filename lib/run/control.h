/* Pause, resume and stop. Another terminal, on any host, leaves a request in the result. The
 * collector passes it to the recorders through a page that they share. */
#pragma once

#include "lib/store/manifest.h"

/* Whether the result's collector, or that of any of its ranks, is at work. */
gboolean tc_control_is_collecting(const char *result);

/* Returns once each of those has obeyed. */
gboolean tc_control_request(const char *result, enum control_command command, GError **error);

typedef struct TcControl TcControl;

/* `traces` is the directory that the recorders write to. */
TcControl *tc_control_new(const char *result, const char *traces, GError **error);
void tc_control_free(TcControl *control);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcControl, tc_control_free)

/* Tells the recorders, and notes it in `manifest`. */
void tc_control_issue(TcControl *control, enum control_command command, TcManifest *manifest);

/* Issues the commands that were requested. */
void tc_control_serve(TcControl *control, TcManifest *manifest);

/* Copies what the recorders had to say into `manifest`. */
void tc_control_read_back(const TcControl *control, TcManifest *manifest);

struct control_page *tc_control_page(const TcControl *control);

/* Whether a process has joined this collection. */
gboolean tc_control_is_used_by(const TcControl *control, GPid process);
