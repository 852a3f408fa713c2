/* Gives each thread its copy of what no clause can name, or of what one would put on the stack. */
#pragma once

#include "lib/plan/team.h"

void tc_write_own_copies(TcDirective directive, TcTeamCode *code);
