#pragma once

#define TC_WORKLOAD_FILE "threadcast-workload"

enum { TC_WORKLOAD_INSTANCES = 5, TC_WORKLOAD_TASKS = 400 };
