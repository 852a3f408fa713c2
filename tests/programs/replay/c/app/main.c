#include "../include/value.h"

#include <stdio.h>

int main(void)
{
    printf("%d %d %d\n", VALUE, from_archive(), from_library());
    fprintf(stderr, "%s\n", __FILE__);
    return 0;
}
