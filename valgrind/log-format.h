/* The log that the Valgrind tool appends to, one for each process. It holds addresses and no names.
 * A record that has an id comes before any that uses it. Ids start at 1; 0 is none. */
#pragma once

#define CHECK_LOG_SUFFIX ".check"

/* Beside it lies a text file with what Valgrind had to say, if anything. The tool adds these. */
#define CHECK_MESSAGES_SUFFIX ".valgrind"
#define CHECK_NO_ROOM_FOR_STATICS "threadcast: no room for the static data"
#define CHECK_NO_ROOM_FOR_BLOCK "threadcast: no room for an allocation"
#define CHECK_NO_ROOM_FOR_CELLS "threadcast: no room to check any more"
#define CHECK_INSTRUMENTED "threadcast: the program has a sanitizer or a profiler"
#define CHECK_NO_RECORDER "threadcast: the recorder did not attach"
#define CHECK_NO_LOG "threadcast: the log cannot be written"
#define CHECK_MAPPED_TWICE "threadcast: a site uses a file that is mapped twice"
#define CHECK_REMAPS_TOO_MUCH "threadcast: a task changes too large a mapping"

enum { CHECK_VERSION = 2, CHECK_VALUES = 7 };

/* A place in code is a module's id << CHECK_MODULE_SHIFT | an address in its ELF file. */
enum { CHECK_MODULE_SHIFT = 48 };

enum check_kind {
    CHECK_START = 1,  /* version */
    CHECK_TEXT,       /* bytes, for the next record that is not text; NULs pad and separate them */
    CHECK_MODULE,     /* id; text: its path */
    CHECK_CONTEXT,    /* id, the context of its caller, code */
    CHECK_SET,        /* id, the set without its member, member: context * 2 or finding * 2 + 1 */
    CHECK_SITE,       /* id, code, line, naming, length of its file; text: that, then its name */
    CHECK_FINDING,    /* id, check_order, two contexts, their two tasks, count so far */
    CHECK_REGION,     /* id, check_region, code or context, a frame's stack pointer as an offset */
    CHECK_ANNOTATION, /* site, kind, code, the code in the site's frame that led to it, line */
    CHECK_RUN,        /* site, region, offset, size, check_use, set */
    CHECK_POINTER,    /* site, its region and offset, those of its target */
    CHECK_HINT,       /* site, region, offset, size, kind of annotation */
    CHECK_READ_AFTER, /* site, region, offset, size */
    CHECK_TALLY,      /* site, finished instances, unfinished, tasks, most in one, check_doubt */
    CHECK_END,        /* the last record: whether a signal ended the process */
    CHECK_REACHED, /* site, code, whether it stored outside its frame, an indirect call's target */
    CHECK_CODE,    /* code, size: it ran at some time after the first site began */
    CHECK_STORES,  /* code, how often it stored outside its frame while a site was checked */
    CHECK_BLOCK,   /* site, region, 0, size: a heap block in which tasks wrote */
    /* site, context, the cache lines that it wrote in an instance, how often in those one task's
     * bytes lie beside the next one's, the instance's tasks */
    CHECK_NEIGHBOURS,
    /* site, region, offset, size: an instance wrote it, and later reads were not looked for */
    CHECK_UNWATCHED,
    /* site, some of its instances, their tasks, the cache lines that would have come from another
     * thread in a stream, those that would have come one by one, and how many of both lie where the
     * threads' parts meet */
    CHECK_EXCHANGE,
    CHECK_KINDS,
};

enum check_order { CHECK_READ_AFTER_WRITE, CHECK_WRITE_AFTER_READ, CHECK_WRITE_AFTER_WRITE };

/* Offsets are ELF addresses in a module, and count from the frame pointer in a frame. All the heap
 * blocks from one call stack are one region. */
enum check_region {
    CHECK_STATIC,
    CHECK_HEAP,
    CHECK_HOME_FRAME, /* of the function that holds the site */
    CHECK_OUTER_FRAME,
    CHECK_INNER_FRAME, /* of a callee that begins tasks */
    CHECK_FILE,        /* stands for what a system call reads or changes */
    CHECK_ELSEWHERE,
};

/* What one instance did with a run of bytes. "Own" is the site's code outside its tasks. */
enum check_use {
    CHECK_WRITTEN = 1 << 0,
    CHECK_EXPOSED = 1 << 1,    /* a task read it before writing it */
    CHECK_UPDATED = 1 << 2,    /* both of those, for one byte */
    CHECK_SKIPPED = 1 << 3,    /* some tasks wrote it, and some did not */
    CHECK_CONFLICT = 1 << 4,   /* under no common lock */
    CHECK_LOCKED = 1 << 5,     /* it would be a conflict without one */
    CHECK_OWN_WROTE = 1 << 6,  /* once the first task had begun */
    CHECK_OWN_READ = 1 << 7,   /* what a task had written */
    CHECK_OWN_SAW = 1 << 8,    /* it read what no task had written yet */
    CHECK_INCOMPLETE = 1 << 9, /* too much code touched it for its set to hold */
    CHECK_BLURRED = 1 << 10,   /* it may take in other variables, or its own is not known */
};

enum check_doubt {
    CHECK_OTHER_THREADS = 1 << 0,
    CHECK_NESTED_LOCKS = 1 << 1,
    CHECK_TOO_MANY_TASKS = 1 << 2,
    /* Why some instance went unchecked. */
    CHECK_SAMPLED = 1 << 3,
    CHECK_PAUSED = 1 << 4,
    CHECK_TOO_DEEP = 1 << 5,
};

enum { CHECK_MOST_OPEN_INSTANCES = 64, CHECK_MOST_THREADS = 2000 };

struct check_record {
    unsigned kind, checksum;
    unsigned long value[CHECK_VALUES];
};

static inline unsigned check_checksum(const struct check_record *record)
{
    unsigned long sum = record->kind;
    for (int i = 0; i < CHECK_VALUES; i++) {
        sum = (sum ^ record->value[i]) * 0x9e3779b97f4a7c15UL;
        sum ^= sum >> 32;
    }
    return (unsigned)sum;
}
