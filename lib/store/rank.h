/* This process's place in an MPI launch, as its launcher tells it. No MPI library is involved. */
#pragma once

#include <glib.h>

enum { TC_MOST_RANKS = 1 << 24 };

typedef struct {
    guint number, count; /* `count` is a lower bound if the launcher does not say */
    guint on_node;       /* how many ranks this node runs, or 0 if the launcher does not say */
    char launch[17];     /* a digest that all the ranks of the launch share */
} TcRank;

/* False unless `environment` is that of one of several ranks. */
gboolean tc_rank_read(TcRank *rank, GStrv environment);
