#include "lib/diagnose/checks.h"

#include "lib/base/error.h"

GPtrArray *tc_check_suitability(const TcResult *result, const TcQuestion *question,
                                const TcForecast *forecast)
{
    GPtrArray *diagnoses = tc_diagnoses_new();
    const TcRecording *recording = result->recording;
    tc_check_run(diagnoses, result);
    if (!tc_result_problem(result, TC_ERROR_TOO_NEW) &&
        result->manifest->ending != TC_ENDING_NOT_STARTED) {
        tc_check_absences(diagnoses, result);
        tc_check_annotations(diagnoses, result, forecast);
        for (guint i = 0; i < recording->modules->len; i++)
            tc_check_module(diagnoses, recording->modules->pdata[i]);
    }
    if (tc_recording_has_data(recording))
        tc_check_shared_cores(diagnoses, result, question);
    tc_diagnoses_rank(diagnoses, tc_recording_has_data(recording));
    return diagnoses;
}
