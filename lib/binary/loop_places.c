/* From a machine loop to the loop statement that it was made of.
 *
 * A loop's test and its jump back carry the statement's line, and its `break`s later ones, so the
 * lowest line among its controlling branches is the statement's. That fails for `do ... while`, for
 * `for (;;)`, and where the optimiser wrote a new test, which takes a line of the body. The source,
 * when it is the user's and at hand, settles those. */
#include "lib/binary/function.h"

typedef struct {
    TcInstance *of_controls, *of_all; /* the innermost that holds those instructions */
} Spread;

static guint64 address_of(const TcMachineFunction *routine, guint index)
{
    return g_array_index(routine->instructions, TcInstruction, index).address;
}

static Spread *measure_spreads(const TcMachineFunction *routine)
{
    const TcBinaryLoops *loops = routine->loops;
    TcInstance *root = routine->instances->pdata[0];
    Spread *spreads = g_new0(Spread, loops->all->len);
    for (guint i = 0; i < loops->all->len; i++) {
        const GArray *controls = ((TcBinaryLoop *)loops->all->pdata[i])->controls;
        for (guint j = 0; j < controls->len; j++) {
            const guint64 address = address_of(routine, g_array_index(controls, guint, j));
            spreads[i].of_controls =
                tc_instance_common(spreads[i].of_controls, tc_instance_at(root, address));
        }
    }
    for (guint i = 0; i < routine->instructions->len; i++) {
        TcInstance *instance = tc_instance_at(root, address_of(routine, i));
        for (const TcBinaryLoop *loop = loops->innermost[i]; loop; loop = loop->parent) {
            Spread *spread = &spreads[loop->index];
            spread->of_all = tc_instance_common(spread->of_all, instance);
        }
    }
    return spreads;
}

static void keep_earlier(TcPosition *best, TcPosition position, TcPosition declaration)
{
    const gboolean same_file = g_strcmp0(position.file, declaration.file) == 0;
    const gboolean had_same_file = best->file && g_strcmp0(best->file, declaration.file) == 0;
    if (!position.file || !position.line || (same_file && position.line < declaration.line))
        return;
    if (!best->file || same_file > had_same_file ||
        (same_file == had_same_file && position.line < best->line))
        *best = position;
}

static TcPosition lowest_position(const TcMachineFunction *routine, const TcBinaryLoop *loop,
                                  TcInstance *owner)
{
    const TcPosition declaration = tc_instance_declaration(owner);
    TcPosition tested = {0}, other = {0};
    for (guint i = 0; i < loop->controls->len; i++) {
        const TcInstruction *control = &g_array_index(routine->instructions, TcInstruction,
                                                      g_array_index(loop->controls, guint, i));
        keep_earlier(control->step == TC_STEP_BRANCH ? &tested : &other,
                     tc_instance_position(owner, routine->unit, control->address), declaration);
    }
    /* A plain jump often has no line of its own, and takes that of whatever lies before it. */
    if (tested.file || other.file)
        return tested.file ? tested : other;
    for (guint i = tc_instructions_find(routine->instructions, loop->low);
         i < routine->instructions->len && address_of(routine, i) < loop->high; i++)
        if (routine->loops->innermost[i] == loop)
            keep_earlier(&other, tc_instance_position(owner, routine->unit, address_of(routine, i)),
                         declaration);
    return other;
}

/* NULL unless the loops of that place's file are known. */
static const TcLoopLines *source_loops(TcBinary *binary, const TcMachineFunction *routine,
                                       TcLoopPlace place)
{
    if (!place.position.file)
        return NULL;
    g_autofree char *path = tc_unit_path(routine->unit, place.position.file);
    TcDwarfUnit *unit = tc_unit_is_link_step(routine->unit)
                            ? tc_units_origin(binary->units, &place.owner->die)
                            : routine->unit;
    const TcLoopLines *lines = unit ? tc_loop_sources_read(binary, unit, path) : NULL;
    return lines && tc_loop_lines_are_parsed(lines) ? lines : NULL;
}

static gboolean is_taken(const TcMachineFunction *routine, const TcBinaryLoop *loop,
                         const TcInstance *owner, guint line)
{
    for (loop = loop->parent; loop; loop = loop->parent) {
        const TcLoopPlace *outer = &routine->places[loop->index];
        if (outer->owner == owner && outer->position.line == line)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_tested_only_on(const TcMachineFunction *routine, const TcBinaryLoop *loop,
                                  TcLoopPlace place)
{
    for (guint i = 0; i < loop->controls->len; i++) {
        const TcInstruction *control = &g_array_index(routine->instructions, TcInstruction,
                                                      g_array_index(loop->controls, guint, i));
        if (control->step == TC_STEP_BRANCH &&
            tc_instance_position(place.owner, routine->unit, control->address).line !=
                place.position.line)
            return FALSE;
    }
    return TRUE;
}

/* The line of the loop statement around `place`, or 0. */
static guint statement_line(TcBinary *binary, const TcMachineFunction *routine, TcLoopPlace place)
{
    const TcLoopLines *source = source_loops(binary, routine, place);
    const TcSourceLoop *loop = source ? tc_loop_lines_around(source, place.position.line) : NULL;
    const guint start = loop ? loop->first_line : 0;
    /* One before the declaration is a loop around this lambda. */
    return start >= tc_instance_declaration(place.owner).line ? start : 0;
}

static gboolean holds_most_of(const TcMachineFunction *routine, const TcBinaryLoop *loop,
                              TcInstance *owner)
{
    int balance = 0;
    for (guint i = tc_instructions_find(routine->instructions, loop->low);
         i < routine->instructions->len && address_of(routine, i) < loop->high; i++) {
        const TcBinaryLoop *around = routine->loops->innermost[i];
        while (around && around != loop)
            around = around->parent;
        TcInstance *instance = tc_instance_at(routine->instances->pdata[0], address_of(routine, i));
        if (around)
            balance += tc_instance_common(owner, instance) == owner ? 1 : -1;
    }
    return balance > 0;
}

/* Scheduling moves a few of a caller's instructions into an inlined loop, and a caller's test may
 * pass for its inlined body's. So the owner lies between that of the controls and that of all. */
static TcLoopPlace place_loop(TcBinary *binary, const TcMachineFunction *routine,
                              const TcBinaryLoop *loop, const Spread *spread)
{
    for (TcInstance *owner = spread->of_controls ? spread->of_controls : spread->of_all;;
         owner = owner->parent) {
        TcLoopPlace place = {owner, lowest_position(routine, loop, owner)};
        const guint start = statement_line(binary, routine, place);
        if (start) {
            /* What a macro, a goto or an array expression makes has no statement, and keeps its
             * line. A part split off the loop around it is told by its scattered tests. */
            if (!is_taken(routine, loop, owner, start) || !is_tested_only_on(routine, loop, place))
                place.position.line = start;
            return place;
        }
        const gboolean lacks_source = place.position.file && !source_loops(binary, routine, place);
        if (owner == spread->of_all || !owner->parent ||
            (lacks_source && holds_most_of(routine, loop, owner)))
            return place;
    }
}

/* When a caller's loop is vectorised around an inlined one, its test takes the inner one's line. */
static void lift_to_caller(TcBinary *binary, TcMachineFunction *routine, const TcBinaryLoop *loop,
                           const Spread *spread)
{
    TcLoopPlace *place = &routine->places[loop->index];
    for (TcInstance *owner = place->owner; owner != spread->of_all && owner->parent;) {
        owner = owner->parent;
        TcLoopPlace lifted = {owner, lowest_position(routine, loop, owner)};
        lifted.position.line = statement_line(binary, routine, lifted);
        if (lifted.position.line) {
            if (!is_taken(routine, loop, owner, lifted.position.line))
                *place = lifted;
            return;
        }
    }
}

static gboolean is_same_place(const TcLoopPlace *left, const TcLoopPlace *right)
{
    return left->owner == right->owner && left->position.line == right->position.line;
}

void tc_machine_function_place_loops(TcBinary *binary, TcMachineFunction *routine)
{
    if (routine->places || !routine->unit || !routine->loops || !routine->loops->all->len)
        return;
    const GPtrArray *all = routine->loops->all;
    g_autofree Spread *spreads = measure_spreads(routine);
    routine->places = g_new0(TcLoopPlace, all->len);
    for (guint i = all->len; i-- > 0;) {
        const TcBinaryLoop *loop = all->pdata[i], *outer = loop->parent;
        routine->places[i] = place_loop(binary, routine, loop, &spreads[i]);
        if (outer && is_same_place(&routine->places[i], &routine->places[outer->index]))
            lift_to_caller(binary, routine, outer, &spreads[outer->index]);
    }
}
