/* Call stacks, each known by a number. A context is a place in code and its caller's context. */
#pragma once

#include "valgrind/tool/base.h"

typedef struct {
    Addr code, frame_pointer;
    Span extent;
} Frame;

enum { MOST_FRAMES = 128 };

/* The running thread's frames, innermost first. Only during a client request. */
UInt context_unwind(Frame *frames, UInt most);

UInt context_of(UInt caller, Addr code);
UInt context_of_frames(const Frame *frames, UInt count);

/* Returns `context`, once the log has it. */
UInt context_log(UInt context);

/* The context of the innermost call. Instrumented code keeps it up to date. */
extern UInt context_stack;
void context_start(const Frame *frames, UInt count);
void context_call(Addr code, Addr stack_pointer);
void context_return(Addr stack_pointer);

/* Where the frame that holds `address` ends. */
Addr context_frame_end(Addr address);
