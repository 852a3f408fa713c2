#include "valgrind/tool/exchange.h"

#include "valgrind/tool/access.h"
#include "valgrind/tool/log.h"
#include "valgrind/tool/memory.h"

enum { DEPTHS = 3, LINE_BITS = 6, LINES = 1 << 17, STRETCH_WORDS = 10 << 20 };
enum { ELEMENT_BYTES = 4, LINE_ELEMENTS = (1 << LINE_BITS) / ELEMENT_BYTES };
enum { FIRST_THREAD = 1, SECOND_THREAD = 2, BOTH_THREADS = 3 };

/* The first and the last task to have done something; 0 for none. */
typedef struct {
    UInt first, last;
} Tasks;

/* One that falls out of the table is forgotten, as it is by a cache. */
typedef struct {
    UWord number;
    Tasks readers, writers; /* in the open instance, whose length is not known until it ends */
    UInt site;              /* that last left it with the second thread */
    UShort written_before, written_now; /* its elements: by earlier tasks, and by the last writer */
    UChar holders;
    Bool is_dirty, is_listed, is_scattered;
    Bool is_copied; /* several tasks write one element, so each thread will have its own */
} Line;

typedef struct {
    UWord streamed, scattered;
    UWord at_edge; /* of both */
} Moves;

typedef struct {
    Bool has_children, is_warm;
    UWord instances, tasks;
    Moves moves, pending; /* what serial code takes counts only if the site runs again */
} Tally;

typedef struct {
    Line *lines;
    LIST(Line *) touched;
    Bool is_whole; /* the open instance has been followed from its start */
} Depth;

Long exchange_words_left;

static Depth depths[DEPTHS];
static LIST(Tally) tallies;

static Tally *tally_of(UInt site)
{
    while (tallies.length <= site)
        APPEND(tallies, (Tally){0});
    return &tallies.at[site];
}

static void count(Moves *moves, Bool is_scattered)
{
    ++*(is_scattered ? &moves->scattered : &moves->streamed);
}

/* Returns the threads that must wait for the line. */
static UInt use(Line *line, UInt readers, UInt writers)
{
    UInt waiting = line->is_dirty ? readers & ~line->holders : 0;
    if (writers && (line->holders | readers) & ~writers)
        waiting |= writers;
    if (writers == BOTH_THREADS)
        waiting = writers = SECOND_THREAD;
    line->is_dirty = writers || (line->is_dirty && !waiting);
    line->holders = writers ? writers : line->holders | readers;
    return line->is_copied ? 0 : waiting;
}

static void note_write(Line *line, UInt task, Addr address, UInt size)
{
    if (line->writers.last != task) {
        line->written_before |= line->written_now;
        line->written_now = 0;
    }
    if (size >= ELEMENT_BYTES)
        line->written_now |= 1 << address / ELEMENT_BYTES % LINE_ELEMENTS;
    line->is_copied |= (line->written_now & line->written_before) != 0;
}

static void touch(Depth *depth, UInt task, Addr address, const Target *target, Bool is_scattered)
{
    UWord number = address >> LINE_BITS;
    Line *line = &depth->lines[number % LINES];
    if (line->number != number)
        *line = (Line){.number = number, .is_listed = line->is_listed};
    if (!task) {
        if (use(line, FIRST_THREAD, target->writes ? FIRST_THREAD : 0) && line->site)
            count(&tally_of(line->site)->pending, is_scattered);
        return;
    }
    if (!line->is_listed) {
        APPEND(depth->touched, line);
        line->is_listed = True;
        line->is_scattered = is_scattered;
    }
    if (target->writes)
        note_write(line, task, address, target->size);
    Tasks *tasks = target->writes ? &line->writers : &line->readers;
    *tasks = (Tasks){tasks->first ? tasks->first : task, task};
}

static void show_at(UInt level, const UWord *record, const UWord *end)
{
    UInt task = level < checked_count ? checked[level]->tasks : 0;
    for (const Segment *segment; record < end; record += segment->words) {
        segment = header_segment(*record);
        for (Target **one = segment->moving; one && *one; one++) {
            Addr address = target_address(*one, record);
            UWord number = address >> LINE_BITS, step = number - (*one)->last_line;
            (*one)->last_line = number;
            if (address - trace_writer.private_low >= trace_writer.private_size)
                touch(&depths[level], task, address, *one, step + 1 > 2);
        }
    }
}

/* A site with none inside it is no serial code to the deeper ones elsewhere. */
void exchange_show(const UWord *record, const UWord *end)
{
    Bool is_in_leaf =
        checked_count && !tally_of(checked[checked_count - 1]->site->id)->has_children;
    for (UInt level = 0; level < DEPTHS && depths[level].lines; level++)
        if (level < checked_count || !is_in_leaf)
            show_at(level, record, end);
    if ((exchange_words_left -= end - record) > 0)
        return;
    for (UInt level = 0; level < DEPTHS; level++)
        depths[level].is_whole = False;
    EACH (Tally, tally, tallies)
        tally->is_warm = False;
}

void exchange_begin(void)
{
    UInt level = checked_count - 1;
    if (level)
        tally_of(checked[level - 1]->site->id)->has_children = True;
    if (level >= DEPTHS)
        return;
    if (checked[level]->site->begun == 1)
        exchange_words_left = STRETCH_WORDS;
    if (!depths[level].lines)
        depths[level].lines = memory_map(LINES * sizeof(Line));
    depths[level].is_whole = exchange_words_left > 0;
}

static UInt threads_of(Tasks tasks, UInt all)
{
    UInt half = (all + 1) / 2;
    return (tasks.first && tasks.first <= half ? FIRST_THREAD : 0) |
           (tasks.last > half ? SECOND_THREAD : 0);
}

/* Only the few tasks around the split use it. */
static Bool is_at_edge(const Line *line, UInt all)
{
    Tasks tasks = line->writers.first ? line->writers : line->readers;
    UInt half = (all + 1) / 2;
    return tasks.first <= half + 1 && tasks.last >= half &&
           tasks.last - tasks.first <= LINE_ELEMENTS;
}

/* A table that all tasks read is no larger for a larger input, unless it was allocated. */
static Bool is_table(const Line *line, UInt readers)
{
    return readers == BOTH_THREADS && !heap_block_at(line->number << LINE_BITS);
}

void exchange_end(void)
{
    const Instance *instance = checked[checked_count - 1];
    if (checked_count > DEPTHS)
        return;
    Depth *depth = &depths[checked_count - 1];
    Moves moves[2] = {{0}};
    EACH (Line *, one, depth->touched) {
        Line *line = *one;
        UInt readers = threads_of(line->readers, instance->tasks),
             writers = threads_of(line->writers, instance->tasks),
             waiting = use(line, readers, writers);
        Bool counts = !waiting || !is_table(line, readers);
        for (UInt thread = 0; counts && thread < 2; thread++)
            if (waiting >> thread & 1) {
                count(&moves[thread], line->is_scattered);
                moves[thread].at_edge += is_at_edge(line, instance->tasks);
            }
        if ((readers | writers) & SECOND_THREAD)
            line->site = counts ? instance->site->id : 0;
        line->readers = line->writers = (Tasks){0};
        line->is_listed = line->written_before = line->written_now = 0;
    }
    depth->touched.length = 0;
    Tally *tally = tally_of(instance->site->id);
    if (depth->is_whole && tally->is_warm) {
        tally->instances++;
        tally->tasks += instance->tasks;
        const Moves *most =
            &moves[moves[1].streamed + moves[1].scattered > moves[0].streamed + moves[0].scattered];
        tally->moves.streamed += tally->pending.streamed + most->streamed;
        tally->moves.scattered += tally->pending.scattered + most->scattered;
        tally->moves.at_edge += most->at_edge;
    }
    tally->pending = (Moves){0};
    tally->is_warm = depth->is_whole;
}

void exchange_log(void)
{
    for (UInt site = 0; site < tallies.length; site++) {
        Tally *tally = &tallies.at[site];
        if (tally->instances)
            LOG(CHECK_EXCHANGE, site, tally->instances, tally->tasks, tally->moves.streamed,
                tally->moves.scattered, tally->moves.at_edge);
        *tally = (Tally){.has_children = tally->has_children};
    }
}
