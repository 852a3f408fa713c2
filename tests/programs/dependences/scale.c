/* More runs of bytes than the tool logs one by one. Their neighbours must not be blamed. */
#include "cases.h"

enum { MANY = 60000 };

typedef struct {
    double x, y;
    int kind;
} Body;

static Body bodies[MANY];

/* expect fields needs-clauses s=reduction:+ */
static void fields(void)
{
    long s = 0;
    BEGIN(fields);
    for (int i = 0; i < MANY; i++) {
        TASK;
        bodies[i].x = bodies[i].y + 1;
        s += bodies[i].kind + 1;
    }
    END;
    show((double)s);
}

/* expect one_field dependent own->kind=carried */
static void one_field(void)
{
    int count = MANY;
    Body *own = calloc(MANY + 1, sizeof *own);
    BEGIN(one_field);
    for (int i = 0; i < count; i++) {
        TASK;
        own[i].x = own[i].y;
        own[i + 1].kind = own[i].kind;
    }
    END;
    free(own);
}

/* expect blocks independent */
static void blocks(void)
{
    int count = MANY;
    double **rows = malloc(count * sizeof *rows);
    for (int i = 0; i < count; i++)
        rows[i] = calloc(1 + i % 5, sizeof **rows);
    BEGIN(blocks);
    for (int i = 0; i < count; i++) {
        TASK;
        rows[i][0] += i;
    }
    END;
    show(rows[7][0]);
}

int main(void)
{
    fields();
    one_field();
    blocks();
    return 0;
}
