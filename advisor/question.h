/* The options that say what to predict. */
#pragma once

#include "lib/plan/plan.h"
#include "lib/report/suitability.h"

extern const GOptionEntry tc_question_options[];

/* Checks them, so that a mistake is found before any work is done. */
gboolean tc_question_check(GError **error);

/* The report that they ask for, which the caller owns. `what_ifs` is as in TcQuestion. */
TcReport *tc_question_answer(const TcResult *result, const TcWhatIf *what_ifs);

/* The same for the HTML page: illustrated, and with the other schedules that it can switch to. */
TcReport *tc_question_answer_for_page(const TcResult *result, const TcWhatIf *what_ifs);

/* The same for other thread counts and, unless it is NULL, for a schedule as OMP_SCHEDULE spells
 * it. */
TcReport *tc_question_answer_for(const TcResult *result, const GArray *threads, const char *used);

/* A run that gave no data, as after a mistyped name, does not count. NULL if there is none. */
TcResult *tc_question_newest_prediction(void);

/* As tc_plan_predict, from the project's newest prediction if it has one. */
void tc_question_predict(TcPlan *plan, gboolean chooses);

/* The same with `chooses`, from this result and for this many threads, whatever the options say. */
void tc_question_predict_from(TcPlan *plan, const TcResult *timed, const char *project,
                              guint threads);

/* NULL for an option that was not given. The schedule is NULL for "tasks" too. */
const GArray *tc_question_threads_given(void);
const char *tc_question_schedule_given(void);
