#include "lib/report/redact.h"

#include "lib/report/aliases.h"
#include "lib/report/document.h"
#include "lib/report/vocabulary.h"

#include <string.h>

#define WITHHELD "(withheld)"

typedef enum {
    ALIAS, /* a name, of the sort that `text` gives */
    CODE,
    PROSE, /* it may hold names anywhere, so `text` takes its place */
} Treatment;

/* For a string in `member`, or in an array there, that has words of the user's but quotes no
 * source. `owner` is the member that holds its object, or NULL for any. The first rule that fits
 * counts. No rule lets a string through redaction. */
typedef struct {
    const char *owner, *member;
    Treatment treatment;
    const char *text;
} Rule;

static const Rule rules[] = {
    {NULL, "file", ALIAS, "file"},
    {"outputs", "files", ALIAS, "file"},
    {"patch", "directory", ALIAS, "directory"},
    {NULL, "module", ALIAS, "module"},
    {NULL, "host", ALIAS, "host"},
    {NULL, "domain", ALIAS, "domain"},
    {NULL, "site", ALIAS, "site"},
    {NULL, "function", ALIAS, "function"},
    {NULL, "variable", ALIAS, "variable"},
    {"run", "command", ALIAS, "argument"},
    {"dependences", "command", ALIAS, "command"},
    {"sites", "command", ALIAS, "command"},
    {"machine", "name", ALIAS, "machine"},
    {"sites", "name", ALIAS, "site"},
    {"loops", "name", ALIAS, "site"},
    {"left", "name", ALIAS, "site"},
    {"dependences", "name", ALIAS, "site"},
    {"sites", "inside", ALIAS, "site"},
    {"functions", "name", ALIAS, "function"},
    {"routines", "name", ALIAS, "function"},
    {"tree", "name", ALIAS, "function"},
    {"callees", "name", ALIAS, "function"},
    {"callers", "name", ALIAS, "function"},
    {"waits", "call", ALIAS, "function"},
    {"threads", "name", ALIAS, "thread"},
    {"tasks", "name", ALIAS, "task"},
    {"variables", "name", ALIAS, "variable"},
    {"variables", "common", ALIAS, "block"},
    {"annotations", "name", ALIAS, NULL},
    {"stacks", "frames", ALIAS, NULL},

    {NULL, "directive", CODE, NULL},
    {NULL, "task_directive", CODE, NULL},
    {"edits", "text", CODE, NULL},
    {"paste", "text", CODE, NULL},

    {"machine", "caveat", PROSE, "the machine was not calibrated"},
    {"sites", "sampling_refused", PROSE, "sampling was not permitted"},
    {"diagnoses", "message", PROSE, "(redacted)"},
    {"diagnoses", "note", PROSE, "(redacted)"},
    {"diagnoses", "help", PROSE, "(redacted)"},
    {"patch", "flags", PROSE, "(redacted)"},
    {NULL, "changes", PROSE, "(redacted)"},
    {NULL, "remedy", PROSE, "(redacted)"},
    {NULL, "reason", PROSE, "(redacted)"},
};

/* NULL if none fits. */
static const Rule *rule_for(const char *owner, const char *member)
{
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
        if (strcmp(rules[i].member, member) == 0 &&
            (!rules[i].owner || strcmp(rules[i].owner, owner) == 0))
            return &rules[i];
    return NULL;
}

/* Names of a known sort are numbered first, so that other mentions of them get the same alias.
 * Diagnoses wait, so that sites are numbered as they are listed. */
static void learn_names(TcAliases *aliases, json_t *value, const char *owner, const char *member)
{
    gsize i;
    const char *key;
    json_t *part;
    json_array_foreach (value, i, part)
        learn_names(aliases, part, owner, member);
    json_object_foreach (value, key, part)
        if (strcmp(key, "diagnoses") != 0)
            learn_names(aliases, part, member, key);
    const Rule *rule = json_is_string(value) ? rule_for(owner, member) : NULL;
    if (rule && rule->treatment == ALIAS && rule->text)
        tc_alias(aliases, rule->text, json_string_value(value));
}

static char *redact_text(TcAliases *aliases, const char *text, const Rule *rule)
{
    if (rule && rule->treatment == ALIAS)
        return g_strdup(tc_alias(aliases, rule->text, text));
    if (rule && rule->treatment == CODE)
        return tc_alias_code(aliases, text);
    return g_strdup(rule ? rule->text : WITHHELD);
}

static json_t *redact(TcAliases *aliases, json_t *value, const char *owner, const char *member);

/* A diagnosis's own sentences name things that stand nowhere else, so the catalogue's are used. */
static json_t *redact_object(TcAliases *aliases, json_t *object, const char *member)
{
    const char *id = strcmp(member, "diagnoses") == 0 ? tc_json_string(object, "id") : NULL, *key;
    const TcCatalogEntry *entry = id ? tc_catalog_find(id) : NULL;
    json_t *copy = json_object(), *part;
    json_object_foreach (object, key, part) {
        if (entry && strcmp(key, "message") == 0)
            json_object_set_new(copy, key, json_string(entry->title));
        else if (entry && strcmp(key, "help") == 0)
            json_object_set_new(copy, key, json_string(entry->help));
        else if (!entry || strcmp(key, "note") != 0)
            json_object_set_new(copy,
                                tc_vocabulary_has_member(key) ? key : tc_alias(aliases, NULL, key),
                                redact(aliases, part, member, key));
    }
    return copy;
}

static json_t *redact(TcAliases *aliases, json_t *value, const char *owner, const char *member)
{
    if (json_is_object(value))
        return redact_object(aliases, value, member);
    if (json_is_string(value) && !tc_vocabulary_has_value(member, json_string_value(value))) {
        g_autofree char *text =
            redact_text(aliases, json_string_value(value), rule_for(owner, member));
        return json_string(text);
    }
    if (!json_is_array(value))
        return json_incref(value);
    gsize i;
    json_t *copy = json_array(), *item;
    json_array_foreach (value, i, item)
        json_array_append_new(copy, redact(aliases, item, owner, member));
    return copy;
}

/* Clauses name variables, but a condition, a section or a step quotes an expression. */
static gboolean cut_expressions(json_t *directive)
{
    static GRegex *expression;
    if (!expression)
        expression =
            g_regex_new("(?:\\bif\\(|\\blinear\\(\\w+:(?!-?\\w+\\))|\\[(?!\\d+:\\d+\\]))\\K"
                        "((?:[^][()]++|[([](?1)[])])*+)",
                        0, 0, NULL);
    const char *whole = json_string_value(directive);
    g_autofree char *cut =
        whole ? g_regex_replace_literal(expression, whole, -1, 0, "...", 0, NULL) : NULL;
    return g_strcmp0(cut, whole) != 0 && json_string_set(directive, cut) == 0;
}

/* Lines that do more than add a plain directive are made from the user's. */
static void remove_quoted_code(json_t *site)
{
    gboolean quotes = cut_expressions(json_object_get(site, "directive"));
    quotes |= cut_expressions(json_object_get(site, "task_directive"));
    if (quotes || json_array_size(json_object_get(site, "changes")))
        json_array_clear(json_object_get(site, "edits"));
}

static void remove_source(json_t *value, const char *owner, const char *member)
{
    gsize i;
    const char *key, *text = json_string_value(value);
    json_t *part;
    if (text && !rule_for(owner, member) && !tc_vocabulary_has_value(member, text))
        json_string_set(value, WITHHELD);
    json_object_del(value, "source");
    remove_quoted_code(value);
    json_array_foreach (value, i, part)
        remove_source(part, owner, member);
    json_object_foreach (value, key, part)
        remove_source(part, member, key);
}

/* Whether such a member, at any depth, holds anything. */
static gboolean holds(json_t *value, const char *member)
{
    gsize i;
    const char *key;
    json_t *part = json_object_get(value, member);
    if (json_is_true(part) || json_string_length(part) || json_array_size(part) ||
        json_object_size(part))
        return TRUE;
    json_array_foreach (value, i, part)
        if (holds(part, member))
            return TRUE;
    json_object_foreach (value, key, part)
        if (holds(part, member))
            return TRUE;
    return FALSE;
}

TcReport *tc_report_for_sharing(const TcReport *report, TcSharing sharing)
{
    json_t *shared = json_deep_copy(report);
    /* What was collected with --no-source stays without, though the files may be at hand. */
    if (sharing != TC_SHARE_ALL || holds(shared, "no_source"))
        remove_source(shared, "", "");
    if (sharing == TC_SHARE_REDACTED) {
        g_autoptr(TcAliases) aliases = tc_aliases_new();
        g_autoptr(json_t) named = shared;
        learn_names(aliases, named, "", "");
        shared = redact(aliases, named, "", "");
    }
    json_object_set_new(shared, "contains_source", json_boolean(holds(shared, "source")));
    json_object_set_new(shared, "redacted", json_boolean(sharing == TC_SHARE_REDACTED));
    return shared;
}
