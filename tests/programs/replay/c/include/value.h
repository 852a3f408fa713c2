#pragma once

#define VALUE 1

int from_archive(void);
int from_library(void);
