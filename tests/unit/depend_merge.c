/* Adding up the verdicts of one site. */
#include "tests/unit/verdicts.h"

#include <criterion/criterion.h>

static TcVerdict *with_class(TcClass class)
{
    TcVerdict *verdict = analysed_verdict("site", TC_DIALECT_C);
    add_variable(verdict, "x", class);
    return verdict;
}

static TcVerdict *with_doubt(TcDoubt doubt)
{
    TcVerdict *verdict = with_class(TC_CLASS_PRIVATE);
    verdict->doubt = doubt;
    return verdict;
}

static TcVerdict *with_gap(guint line)
{
    TcVerdict *verdict = with_class(TC_CLASS_SHARED);
    add_gap(verdict, line, NULL);
    return verdict;
}

static TcVariableVerdict *first_variable(const TcVerdict *verdict)
{
    return verdict->variables->pdata[0];
}

/* It takes both, and checks that their order makes no difference to the outcome. */
static TcVerdict *merged(TcVerdict *first, TcVerdict *second, gboolean same_run)
{
    g_autoptr(TcVerdict) other = second, reversed = tc_record_copy(second);
    tc_verdict_merge(reversed, first, same_run);
    tc_verdict_merge(first, other, same_run);
    cr_expect_eq(tc_verdict_outcome(first), tc_verdict_outcome(reversed));
    return first;
}

static TcOutcome outcome_of(TcVerdict *first, TcVerdict *second, gboolean same_run)
{
    g_autoptr(TcVerdict) sum = merged(first, second, same_run);
    return tc_verdict_outcome(sum);
}

Test(depend_merge, a_dependence_is_never_lost)
{
    for (TcClass class = 0; class < TC_CLASSES; class ++)
        for (gboolean same_run = FALSE; same_run <= TRUE; same_run++)
            cr_expect_eq(outcome_of(with_class(TC_CLASS_CARRIED), with_class(class), same_run),
                         TC_OUTCOME_DEPENDENT);
}

Test(depend_merge, clauses_add_up)
{
    TcVerdict *other = with_class(TC_CLASS_LASTPRIVATE), *first = with_class(TC_CLASS_PRIVATE);
    first_variable(first)->copies_in = TRUE;
    add_variable(other, "sum", TC_CLASS_REDUCTION);
    g_autoptr(TcVerdict) sum = merged(first, other, FALSE);
    cr_assert_eq(sum->variables->len, 2);
    cr_expect_eq(first_variable(sum)->class, TC_CLASS_LASTPRIVATE);
    cr_expect(first_variable(sum)->copies_in);
    cr_expect_eq(tc_verdict_outcome(sum), TC_OUTCOME_NEEDS_CLAUSES);
}

Test(depend_merge, a_clause_that_would_break_the_other_input_is_disputed)
{
    TcVerdict *shared = with_class(TC_CLASS_SHARED), *product = with_class(TC_CLASS_REDUCTION);
    first_variable(shared)->needs_sharing = TRUE;
    first_variable(product)->operation = TC_OP_MULTIPLY;
    g_autoptr(TcVerdict) copy = merged(shared, with_class(TC_CLASS_PRIVATE), FALSE);
    cr_expect_eq(copy->doubt, TC_DOUBT_DISPUTED);
    cr_expect_str_eq(copy->doubted.name, "x");
    cr_expect_eq(outcome_of(product, with_class(TC_CLASS_REDUCTION), FALSE),
                 TC_OUTCOME_NOT_CHECKED);
}

Test(depend_merge, one_whole_input_is_enough_but_a_run_needs_all_its_copies)
{
    cr_expect_eq(outcome_of(with_doubt(TC_DOUBT_SAMPLED), with_doubt(TC_DOUBT_NONE), FALSE),
                 TC_OUTCOME_NEEDS_CLAUSES);
    cr_expect_eq(outcome_of(with_doubt(TC_DOUBT_SAMPLED), with_doubt(TC_DOUBT_NONE), TRUE),
                 TC_OUTCOME_NOT_CHECKED);
    cr_expect_eq(outcome_of(with_doubt(TC_DOUBT_DISPUTED), with_doubt(TC_DOUBT_NONE), FALSE),
                 TC_OUTCOME_NOT_CHECKED);
}

Test(depend_merge, a_gap_stays_only_if_both_have_it)
{
    cr_expect_eq(outcome_of(with_gap(5), with_gap(5), FALSE), TC_OUTCOME_NOT_CHECKED);
    cr_expect_eq(outcome_of(with_gap(5), with_gap(6), FALSE), TC_OUTCOME_INDEPENDENT);
}

Test(depend_merge, a_check_has_one_verdict_for_a_site_and_counts_its_copies)
{
    g_autoptr(TcCheck) check = tc_record_new(&tc_check_type);
    g_autoptr(TcVerdictIndex) index = tc_verdict_index_new(check);
    g_autoptr(TcVerdict) verdict = with_class(TC_CLASS_PRIVATE);
    verdict->instances = 3;
    tc_check_add(check, index, verdict, TRUE);
    tc_check_add(check, index, verdict, TRUE);
    verdict->line++;
    tc_check_add(check, index, verdict, TRUE);
    cr_expect_eq(check->verdicts->len, 2);
    cr_expect_eq(tc_verdict_index_find(index, "site", verdict->file, verdict->line - 1)->instances,
                 6);
}
