#include "annotate/catalog.h"

#include "annotate/pace.h"

#include <string.h>

void tcr_catalog_modules(struct tcr_lane *lane)
{
    const struct tcr_module *newest = tcr_module_newest();
    uint32_t listed = lane->modules;
    for (const struct tcr_module *module = newest; module != lane->newest_module;
         module = module->older) {
        const struct tcr_text parts[] = {{module->build_id, strlen(module->build_id) + 1},
                                         {module->path, strlen(module->path)}};
        if (module->number >= listed)
            tcr_store_add_entry(&lane->store, TRACE_MODULE, module->number, parts, 2);
        if (module->number >= lane->modules)
            lane->modules = module->number + 1;
    }
    lane->newest_module = newest;
}

static struct tcr_text name_of(struct tcr_lane *lane, const tcr_event *event)
{
    struct tcr_text name = {event->name ? event->name : "", 0};
    if (event->name && event->naming & threadcast_named_in_fortran) {
        name.length = strnlen(name.bytes, event->size);
        while (name.length > 8 && memcmp(name.bytes + name.length - 8, "        ", 8) == 0)
            name.length -= 8;
        while (name.length && name.bytes[name.length - 1] == ' ')
            name.length--;
    } else {
        name.length = strnlen(name.bytes, TRACE_MAX_NAME + 1);
    }
    if (name.length > TRACE_MAX_NAME) {
        name.length = TRACE_MAX_NAME;
        lane->flags |= TRACE_NAME_CUT;
    }
    return name;
}

static bool has_name(const struct tcr_point *point, struct tcr_text name)
{
    return point->name_length == name.length && memcmp(point->name, name.bytes, name.length) == 0;
}

/* A site's name is part of its identity. A task's only labels it, unless a macro fixed it. */
static bool name_matters(const tcr_event *event)
{
    return event->kind == threadcast_site_begin || event->naming == threadcast_named_by_macro;
}

static const void *place_key(const tcr_event *event)
{
    return event->file ? (const void *)event->file : event->code;
}

static struct tcr_point *add_point(struct tcr_lane *lane, const struct trace_point *stored,
                                   struct tcr_text name, const char *file,
                                   struct tcr_point *original)
{
    bool new_site = !original && stored->kind == threadcast_site_begin;
    if (lane->points == TRACE_MAX_POINTS || (new_site && lane->sites == TRACE_MAX_SITES)) {
        lane->flags |= TRACE_TOO_MANY_SITES;
        return NULL;
    }
    const struct tcr_text parts[] = {{(const char *)stored, sizeof *stored},
                                     name,
                                     {"", 1},
                                     {file, strnlen(file, TRACE_MAX_PATH)}};
    if (!original && !tcr_store_add_entry(&lane->store, TRACE_POINT, lane->points, parts, 4))
        return NULL;
    uint32_t number = lane->points++;
    struct tcr_point *point = tcr_arena_take(&lane->arena, sizeof *point);
    if (!point)
        return NULL;
    point->name = original ? original->name : tcr_arena_copy(&lane->arena, name.bytes, name.length);
    point->file = original ? original->file : tcr_arena_copy(&lane->arena, file, parts[3].length);
    if (!point->name || !point->file)
        return NULL;
    point->original = original ? original : point;
    point->stored = *stored;
    point->name_length = name.length;
    point->number = number;
    point->credit = tcr_pace_first_credit(lane);
    lane->sites += new_site;
    return point;
}

/* Its addresses are new: it may be a copy in another file, or its library was loaded again. */
static struct tcr_point *meet(struct tcr_lane *lane, const tcr_event *event,
                              struct tcr_point **bucket)
{
    tcr_lane_begin_chore(lane);
    const struct tcr_module *module = tcr_module_at(event->code);
    const struct trace_point stored = {
        .address = module ? (uintptr_t)event->code - module->bias : 0,
        .module = module ? module->number : TRACE_NONE,
        .line = event->line,
        .kind = event->kind,
        .naming = event->naming,
    };
    struct tcr_text name = name_of(lane, event);
    const char *file = event->file ? event->file : "";
    struct tcr_point *original = NULL, *point = *bucket;
    for (; point; point = point->next_in_bucket) {
        if (point->stored.kind != stored.kind || point->stored.module != stored.module ||
            point->stored.line != stored.line || (name_matters(event) && !has_name(point, name)) ||
            (event->file ? strcmp(point->file, file) != 0
                         : point->stored.address != stored.address))
            continue;
        original = point->original;
        if (point->recognised != lane->newest_module)
            break;
    }
    if (!point) {
        point = add_point(lane, &stored, name, file, original);
        if (!point)
            return original;
        point->next_in_bucket = *bucket;
        *bucket = point;
    }
    point->name_key = event->name;
    point->place_key = place_key(event);
    point->recognised = lane->newest_module;
    return point->original;
}

struct tcr_point *tcr_catalog_search(struct tcr_lane *lane, const tcr_event *event)
{
    uint32_t index = tcr_catalog_bucket(event);
    bool literal = event->naming == threadcast_named_by_macro;
    bool by_text = !literal && name_matters(event);
    struct tcr_text name = {"", 0};
    if (by_text) { /* one wrapper may begin thousands of sites */
        name = name_of(lane, event);
        for (size_t i = name.length > 4 ? name.length - 4 : 0; i < name.length; i++)
            index = index * 31 + (unsigned char)name.bytes[i];
    }
    struct tcr_point **bucket = &lane->buckets[index % TCR_BUCKETS];
    for (struct tcr_point *point = *bucket; point; point = point->next_in_bucket)
        if (point->place_key == place_key(event) && point->stored.line == event->line &&
            point->stored.kind == (uint32_t)event->kind &&
            point->recognised == lane->newest_module &&
            (by_text ? has_name(point, name) : !literal || point->name_key == event->name))
            return point->original;
    return meet(lane, event, bucket);
}

static struct tcr_context *find_context(struct tcr_point *site, uint32_t parent)
{
    struct tcr_context *context = site->contexts;
    while (context && context->parent != parent)
        context = context->next_of_site;
    return context;
}

struct tcr_context *tcr_catalog_context(struct tcr_lane *lane, struct tcr_point *site,
                                        const struct tcr_context *parent)
{
    uint32_t parent_number = parent ? parent->counter : TRACE_NONE;
    struct tcr_context *context = find_context(site, parent_number);
    if (!context && parent && lane->context_count >= TRACE_MAX_CONTEXTS) {
        parent_number = TRACE_UNKNOWN_PARENT;
        context = find_context(site, parent_number);
    }
    if (context)
        return context;

    tcr_lane_begin_chore(lane);
    uint32_t counter =
        tcr_store_add_counter(&lane->store, TRACE_CONTEXT, site->number, parent_number);
    context = counter == TRACE_NONE ? NULL : tcr_arena_take(&lane->arena, sizeof *context);
    if (!context)
        return NULL;
    context->counter = counter;
    context->parent = parent_number;
    context->next_of_site = site->contexts;
    site->contexts = lane->contexts[counter] = context;
    lane->context_count++;
    return context;
}

void tcr_catalog_fault(struct tcr_lane *lane, struct tcr_point *point, enum trace_fault fault)
{
    if (!point)
        return;
    if (!point->fault_counters[fault]) {
        tcr_lane_begin_chore(lane);
        point->fault_counters[fault] =
            tcr_store_add_counter(&lane->store, TRACE_FAULT, point->number, fault);
    }
    union trace_values values = {.all = {++point->faults[fault]}};
    if (point->fault_counters[fault] != TRACE_NONE)
        tcr_store_set_counter(&lane->store, point->fault_counters[fault], &values);
}
