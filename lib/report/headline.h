/* The sentences that a report opens with, as text and on the page. */
#pragma once

#include "lib/report/document.h"

/* Of a suitability report. */
typedef struct {
    /* "Threading both sites would make the program ". If no site is to be threaded it is the whole
     * sentence, and `assurance` is NULL. */
    char *opening;
    char *threads;   /* "8 threads" */
    char *assurance; /* what is known of the dependences */
} TcHeadline;

/* `gain` is one of the program's predictions, and `predictions` has each site's for the same
 * question. `each` follows the number of threads. */
TcHeadline tc_headline(const json_t *sites, const GPtrArray *predictions, const json_t *gain,
                       const char *each);
void tc_headline_clear(TcHeadline *headline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcHeadline, tc_headline_clear)

/* That of a survey. The caller frees it. */
char *tc_survey_headline(const json_t *report);

const json_t *tc_prediction_of(const json_t *owner, gsize index);
gboolean tc_prediction_advises(const json_t *prediction, const char *advice);
