/* Has the threads choose, among their copies, the values that the serial loop would have ended
 * with.
 */
#pragma once

#include "lib/plan/team.h"

void tc_write_selections(TcDirective directive, TcTeamCode *code);
