/* The state of lowering one routine's executable statements. Private to the parser. */
#pragma once

#include "lib/source/fortran/parser.h"

typedef enum {
    CONSTRUCT_BODY,
    CONSTRUCT_DO,
    CONSTRUCT_FORALL,
    CONSTRUCT_IF,
    CONSTRUCT_WHERE,
    CONSTRUCT_SELECT,
    CONSTRUCT_BLOCK,
    CONSTRUCT_ASSOCIATE,
} ConstructKind;

typedef struct {
    ConstructKind kind;
    const char *name;
    TcNode *node;  /* all of it */
    TcNode *inner; /* its innermost loop, its last TC_IF, or its TC_SWITCH */
    TcNode *block; /* where its next statement goes */
    Scope *outer;
    guint end_label;
    Entity *selector; /* of SELECT TYPE or SELECT RANK */
    const char *selector_name;
} Construct;

struct Body {
    GArray *constructs;    /* Construct: those that are open, starting with the body itself */
    GHashTable *labels;    /* TC_LABEL, by number */
    GPtrArray *side_exits; /* TC_GOTO: where the statement at hand may jump when it is done */
    const Scope *scope;
    guint next; /* the index of the next statement */
};

static inline Construct *tcf_innermost(const Parser *p)
{
    return &g_array_index(p->body->constructs, Construct, p->body->constructs->len - 1);
}

/* constructs.c: each gives FALSE, with the cursor unmoved, for any other statement. */
gboolean tcf_start_construct(Parser *p);
gboolean tcf_continue_construct(Parser *p);
gboolean tcf_end_construct(Parser *p);
void tcf_end_labelled_loops(Parser *p);
void tcf_close_construct(Parser *p);
void tcf_concurrent_header(Parser *p, Construct *construct, guint start);

/* Makes `inner` and all around it, up to `outer`, end where `end` does. */
void tcf_extend(TcNode *inner, const TcNode *outer, TcExtent end);
