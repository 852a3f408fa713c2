/* What Intel Advisor's command line means here. */
#pragma once

#include <glib.h>

typedef enum {
    TC_SPELLING_ACTION,  /* `ours` is a command and its first words */
    TC_SPELLING_VIEW,    /* it takes the place of the action `report survey` */
    TC_SPELLING_OPTION,  /* `ours` is an option; if the command lacks it, it is passed over */
    TC_SPELLING_FILE,    /* its value is a file of more options */
    TC_SPELLING_IGNORED, /* it cannot change the result */
    TC_SPELLING_REFUSED,
} TcSpellingKind;

typedef struct {
    const char *name;
    const char *value; /* NULL if it takes none, and "*" for any */
    TcSpellingKind kind;
    const char *ours;
    const char *note; /* may be NULL */
    /* Turns a value into the values of `ours`, which is given once for each. May be NULL. */
    GStrv (*convert)(const char *value, GError **error);
} TcSpelling;

/* Ends with a NULL name. The first that fits counts. What is not here is spelled as we spell it. */
extern const TcSpelling tc_spellings[];

/* The name that a letter stands for, or `name` itself. */
const char *tc_spelling_in_full(const char *name);
