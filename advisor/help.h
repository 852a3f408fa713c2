#pragma once

#include "advisor/command.h"

#include <stdio.h>

void tc_help_overview(FILE *stream);
void tc_help_command(const TcCommand *command);
