/* Answers the shell's completion from the tables that the commands themselves read. */
#pragma once

/* `words` follow the program's name, split as bash splits them, and the last is to be completed.
 * Prints a candidate on each line, or one of ":files", ":directories" and ":programs". */
void tc_complete(char **words);
