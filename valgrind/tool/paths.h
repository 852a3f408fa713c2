/* Names in the file system, as state that tasks share. Each function runs before its system call.
 */
#pragma once

#include "valgrind/tool/base.h"

/* With none of these, the call only looks. */
enum {
    PATH_CREATES = 1 << 0, /* if it is not there */
    PATH_REMOVES = 1 << 1,
    PATH_CHANGES = 1 << 2, /* its data or its attributes */
    PATH_LISTS = 1 << 3,
    PATH_NO_FOLLOW = 1 << 4, /* a symbolic link at its end is what is meant */
};

/* The path is in the program's memory, and starts from the descriptor `directory` or AT_FDCWD. At
 * 0, the descriptor's own file is meant. */
void paths_use(Int directory, Addr address, UInt effects);

/* With its NUL; 0 if the program cannot read it all. */
SizeT paths_string_size(Addr string);
