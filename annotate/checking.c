#include "annotate/checking.h"

#include "annotate/check-request.h"

#include <errno.h>
#include <stddef.h>

/* Valgrind knows a request by four rotations that add up to none. */
static unsigned long request(enum check_request code, const void *first, unsigned long second)
{
    unsigned long answer = 0;
#ifdef __x86_64__
    volatile unsigned long words[6] = {code, (unsigned long)first, second};
    __asm__ __volatile__("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi\n"
                         "xchgq %%rbx, %%rbx"
                         : "+d"(answer)
                         : "a"(words)
                         : "cc", "memory");
#else
    (void)code, (void)first, (void)second;
#endif
    return answer;
}

void tcr_checking_start(void)
{
    request(CHECK_ATTACHED, NULL, 0);
}

bool tcr_checking_tell(const tcr_event *event, bool paused)
{
    return request(CHECK_EVENT, event, paused);
}

void tcr_checking_resume(void)
{
    request(CHECK_ERRNO, &errno, 0);
}
