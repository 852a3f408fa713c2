/* The least and the greatest value of an integer expression over a construct, as expressions that
 * the code before the construct can evaluate. */
#pragma once

#include "lib/depend/context.h"

/* A constant plus multiples of expressions that the construct does not change. */
typedef struct {
    GArray *terms;
    gint64 constant;
    gboolean is_loose; /* a bound that the expression may not reach */
} TcSum;

TcSum tc_sum_new(void);
void tc_sum_clear(TcSum *sum);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcSum, tc_sum_clear)

void tc_sum_add_text(TcSum *sum, const char *text, gint64 factor);
void tc_sum_add(TcSum *sum, const TcSum *other, gint64 factor);

/* Adds the greatest value of `factor * term`. FALSE if that is not known. */
gboolean tc_sum_add_greatest(const TcSiteContext *context, TcSum *sum, TcTerm term, gint64 factor);

/* Whether they differ only in their constants. */
gboolean tc_sums_are_alike(const TcSum *first, const TcSum *second);

/* The caller frees each of these. */
char *tc_sum_text(const TcSum *sum);
char *tc_greater_text(const TcSiteContext *context, const char *first, const char *second);

/* The number of iterations of a loop inside the construct; NULL unless that is always the same. */
char *tc_trip_count(const TcSiteContext *context, TcTerm loop);

/* Whether a jump can cut an iteration short, or the loop. */
gboolean tc_loop_has_jump(const TcNode *loop);
