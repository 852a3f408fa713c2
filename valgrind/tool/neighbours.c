#include "valgrind/tool/neighbours.h"

#include "valgrind/tool/log.h"
#include "valgrind/tool/state.h"

enum { LINE_BITS = 6 };

/* Of the cells that one context was the last to write. */
typedef struct {
    UInt context;
    UWord lines, boundaries, last_line;
} Tally;

typedef struct {
    Table places; /* in `tallies`, from 1 */
    LIST(Tally) tallies;
    UWord line, place; /* of the cell before */
    UInt task;
} Survey;

static UWord place_of(Survey *survey, UInt context)
{
    if (survey->place && survey->tallies.at[survey->place - 1].context == context)
        return survey->place;
    if (!table_get(&survey->places, context, 0)) {
        APPEND(survey->tallies, (Tally){.context = context});
        table_put(&survey->places, context, 0, survey->tallies.length);
    }
    return table_get(&survey->places, context, 0);
}

static void add_cell(Survey *survey, const Cell *cell, UWord line)
{
    const State *state = state_at(cell->state);
    UInt task = cell->writer;
    if (state->use & CHECK_CONFLICT)
        return;
    UWord place = place_of(survey, state->write);
    Tally *tally = &survey->tallies.at[place - 1];
    tally->lines += tally->last_line != line;
    tally->last_line = line;
    if (line == survey->line && (task == survey->task + 1 || task == survey->task - 1)) {
        tally->boundaries++;
        survey->tallies.at[survey->place - 1].boundaries += survey->place != place;
    }
    survey->line = line;
    survey->place = place;
    survey->task = task;
}

static void add_cells(Cells cells, void *survey)
{
    if (cells.are_regular && !cells.cell->writer)
        return;
    for (const Cell *cell = cells.cell; cell < cells.end; cell++, cells.address += cells.width)
        if (cell->writer && (cell == cells.cell || cells.address % (1 << LINE_BITS) == 0 ||
                             cell->writer != cell[-1].writer || cell->state != cell[-1].state))
            add_cell(survey, cell, cells.address >> LINE_BITS);
}

/* Instances mostly write as the ones before them did, so ever fewer are looked at. */
void neighbours_log(const Instance *instance)
{
    const Site *site = instance->site;
    if (site->finished & (site->finished - 1) && instance->tasks <= 2 * site->most_tasks)
        return;
    Survey survey = {0};
    shadow_visit(&instance->backlog->replay.shadow, ALL_MEMORY, add_cells, &survey);
    for (UInt i = 0; i < survey.tallies.length; i++) {
        const Tally *tally = &survey.tallies.at[i];
        if (2 * tally->boundaries >= tally->lines)
            LOG_ONCE(CHECK_NEIGHBOURS, site->id, context_log(tally->context), tally->lines,
                     tally->boundaries, instance->backlog->replay.tasks);
    }
    table_clear(&survey.places);
    VG_(free)(survey.tallies.at);
}
