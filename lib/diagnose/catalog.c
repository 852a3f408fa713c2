#include "lib/diagnose/catalog.h"

#include <string.h>

#define RUN "threadcast suitability -- "

/* clang-format off */
const TcCatalogEntry tc_catalog[] = {
    {"no-annotations", TC_WARNING, "the program has no annotations",
     "mark a loop with a site begin, an iteration task and a site end, and rebuild",
     "threadcast predicts only loops that are marked. It looked in the binary and in the source "
     "files that its debug information names, and found no annotation.",
     "for (int i = 0; i < n; i++)\n    work(i);",
     "ANNOTATE_SITE_BEGIN(rows);\nfor (int i = 0; i < n; i++) {\n    ANNOTATE_ITERATION_TASK(row);\n"
     "    work(i);\n}\nANNOTATE_SITE_END();"},
    {"annotations-compiled-out", TC_WARNING, "the annotations were left out of the build",
     "rebuild without -DANNOTATE_EXPAND_NULL",
     "The source has annotations but the binary does not. ANNOTATE_EXPAND_NULL makes every macro "
     "empty, and a preprocessor condition can remove them too. Annotations cost under a nanosecond "
     "outside threadcast, so they can stay in a production build.",
     "cc -O2 -g -DANNOTATE_EXPAND_NULL app.c -o app", "cc -O2 -g app.c -o app"},
    {"site-never-hit", TC_WARNING, "a site never ran",
     "run with an input that reaches this line",
     "The site is in the program, and the recorder was running, but control never reached it. There "
     "is no minimum length: one instance of any site is enough for a prediction.",
     RUN "./app --help", RUN "./app input.dat"},
    {"collection-paused", TC_WARNING, "a site ran only while collection was paused",
     "resume collection before this site runs",
     "Nothing is counted during a pause. Collection is paused by --start-paused, --resume-after, "
     "'threadcast control pause' and ANNOTATE_DISABLE_COLLECTION_PUSH. It is resumed by 'threadcast "
     "control resume' and by ANNOTATE_DISABLE_COLLECTION_POP.",
     "threadcast suitability --start-paused -- ./app",
     "threadcast suitability --resume-after 2s -- ./app"},
    {"recorder-not-loaded", TC_WARNING, "an annotated program ran without the recorder",
     "pass THREADCAST_RECORDER and THREADCAST_TRACES through to the program, or start threadcast "
     "from inside the wrapper",
     "An annotated program finds the recorder through two environment variables. It runs unrecorded "
     "if a wrapper removes them, if it is set-uid, or if it is linked statically without the "
     "recorder, which 'pkg-config --static --libs threadcast' adds.",
     RUN "env -i ./app", "env -i threadcast suitability -- ./app"},
    {"run-too-short", TC_WARNING, "a survey got too few samples",
     "run it with a larger input, or raise --rate",
     "A share is good to about five points with 100 samples, which at the usual rate is 0.1 s of CPU "
     "time. With under 20 there is no report. Only a survey needs this: a prediction has no minimum.",
     "threadcast survey -- ./app tiny.dat", "threadcast survey -- ./app typical.dat"},
    {"no-itt-tasks", TC_WARNING, "the run has no ITT task or frame",
     "mark work with __itt_task_begin and __itt_task_end, and link with libittnotify.a",
     "The tasks report shows what a program marks through Intel's ITT API; the tasks of annotated "
     "sites are in the suitability report. ITT calls are not seen if they are compiled out with "
     "INTEL_NO_ITTNOTIFY_API, if a wrapper removes INTEL_LIBITTNOTIFY64, or if the program is "
     "linked with -static.",
     "draw();",
     "__itt_task_begin(domain, __itt_null, __itt_null, name);\ndraw();\n__itt_task_end(domain);"},
    {"not-collected", TC_WARNING, "there is no such result",
     "collect one with: " RUN "PROGRAM",
     "A report is made from a stored result, and the project directory has none of the kind that "
     "was asked for. Give 'report' the same --project-dir as the collection.",
     "threadcast suitability --project-dir runs -- ./app\nthreadcast report",
     "threadcast suitability --project-dir runs -- ./app\nthreadcast report --project-dir runs"},

    {"binary-stripped", TC_WARNING, "the binary has no symbols",
     "run the binary from before it was stripped, or give its debug file's directory with --search-dir",
     "Times and predictions do not need symbols. C and C++ annotations carry their own file and line, "
     "so only function names are missing. Fortran sites keep their names but lose their lines, and "
     "those that never ran cannot be listed. A separate debug file is found by its debug link or "
     "its build id.",
     "gfortran -O2 -g -s app.f90 -ladvisor -o app", "gfortran -O2 -g app.f90 -ladvisor -o app"},
    {"no-debug-info", TC_WARNING, "the binary has symbols but no debug information",
     "rebuild with -g, which does not slow the program",
     "Times and predictions do not need debug information. It gives Fortran sites their file and "
     "line, and shows how the code was optimised.",
     "gfortran -O2 app.f90 -ladvisor -o app", "gfortran -O2 -g app.f90 -ladvisor -o app"},
    {"debug-info-unreadable", TC_WARNING, "the binary has debug information that cannot be read",
     "rebuild with plain -g",
     "The message gives the cause: sections compressed with zstd, which libelf expands only from "
     "elfutils 0.189 on; a .dwo file of -gsplit-dwarf that is missing or from another build; or "
     "damage. Times and predictions are not affected, but the dependence check needs the variables.",
     "cc -g -Wl,--compress-debug-sections=zstd app.c -o app",
     "cc -g -Wl,--compress-debug-sections=zlib app.c -o app"},
    {"unoptimized-build", TC_WARNING, "the site was built without optimisation",
     "rebuild with the options that you use in production, such as -O2, and keep -g",
     "The prediction is for the binary that ran. At -O0 its tasks are several times longer and move "
     "less memory each second, so it scales better than the real program will. The level is read from "
     "the debug information.",
     "cc -g app.c -o app", "cc -O2 -g app.c -o app"},
    {"optimized-build", TC_WARNING, "the site was built with optimisation, so it cannot be checked",
     "rebuild with -O0 -g for the dependence check",
     "An optimiser keeps variables in registers, where the check cannot see one task pass a value to "
     "the next. Such a site is dependent if a dependence shows anyway, and otherwise not checked. "
     "Only the file that holds the site needs -O0, and those with reductions or scratch variables.",
     "cc -O2 -g app.c -o app && threadcast dependencies -- ./app",
     "cc -O0 -g app.c -o app && threadcast dependencies -- ./app"},
    {"unsupported-build", TC_WARNING, "the dependence check cannot follow the code of this build",
     "rebuild with gcc, g++, gfortran or clang, and no options but -O0 -g, for the dependence check",
     "The check reads the code that those compilers make at -O0, with a frame pointer. It gives no "
     "verdict for another compiler, such as flang; for Fortran with -flto; for debug sections "
     "compressed with zstd, which Valgrind may not read; or where the debug "
     "information does not show the level, as may happen with -gno-record-gcc-switches or "
     "clang's -gdwarf-3.",
     "cc -O0 -g -fomit-frame-pointer app.c -o app && threadcast dependencies -- ./app",
     "cc -O0 -g app.c -o app && threadcast dependencies -- ./app"},
    {"site-not-checked", TC_WARNING, "the check saw too little of a site to give a verdict",
     "check it with an input on which it has several tasks and runs to its end, on one thread",
     "No dependence showed, but that proves nothing here, for the reason that the message gives. The "
     "commonest is a statement before the iteration task's annotation, which then counts as part of "
     "the iteration before.",
     "for (int i = 1; i < n; i++) {\n    b[i] = a[i - 1];\n    ANNOTATE_ITERATION_TASK(row);",
     "for (int i = 1; i < n; i++) {\n    ANNOTATE_ITERATION_TASK(row);\n    b[i] = a[i - 1];"},
    {"partly-checked", TC_WARNING, "only some of a site's instances were checked",
     "check a smaller input to its end, without pauses or --sample-instances",
     "No dependence showed in the instances that were checked, but any other could have one, so the "
     "site gets no directive. A dependence that did show is reported as usual.",
     "threadcast dependencies --duration 10 -- ./app large.dat",
     "threadcast dependencies -- ./app small.dat"},
    {"source-not-parsed", TC_WARNING, "the source of a site could not be parsed as it was compiled",
     "give its flags with --compile-flags, or have a compile_commands.json",
     "A verdict rests on the source as well as the run. Debug information gives the compiler's switches "
     "and the headers that were used, but macros only with -g3. So a -D that chooses code must come from "
     "--compile-flags, or from a compile_commands.json in or above the directory of the run or the build.",
     "cc -O0 -g -DDENSE app.c -o app && threadcast dependencies -- ./app",
     "threadcast dependencies --compile-flags -DDENSE -- ./app"},
    {"check-limit", TC_WARNING, "the check reached one of its own limits",
     "check a smaller input",
     "The limit is threadcast's or Valgrind's, and the message names it. It says nothing about the "
     "program. Dependences that were seen before it still count.",
     "ulimit -v 2000000; threadcast dependencies -- ./app large.dat",
     "threadcast dependencies -- ./app small.dat"},
    {"binary-changed", TC_WARNING, "the binary that ran is gone or was rebuilt",
     "give the directory of the build that ran with --search-dir",
     "Names and lines are saved during the run, but this result lacks some, because the collector "
     "was killed or the binary was replaced first. They are never taken from a binary with another "
     "build id. Times and predictions are not affected.",
     "make && threadcast report", "threadcast report --search-dir old-build"},
    {"source-not-found", TC_WARNING, "a site's source file was not found",
     "give the directory that holds it with --search-dir, when collecting too",
     "It is not at the path in the binary, as after -ffile-prefix-map or a move. Nor is a file that "
     "matches the build in the binary's directory, the one in which it ran, or those above them. "
     "Verdicts pass from the checked build to the timed one only if both have the same source text.",
     RUN "./app", "threadcast suitability --search-dir ~/app/src -- ./app"},
    {"source-changed", TC_WARNING, "a source file was edited after the build",
     "rebuild and run again",
     "The file is newer than the binary, and its annotations are no longer where the binary says. "
     "Line numbers are those of the build, and the source is not quoted.",
     "$EDITOR app.c && " RUN "./app", "$EDITOR app.c && make && " RUN "./app"},

    {"site-without-tasks", TC_WARNING, "a site has no tasks",
     "make ANNOTATE_ITERATION_TASK the first statement of the loop's body",
     "A site says where threads would start and finish; its tasks are what they would share. With "
     "no task there is nothing to share.",
     "ANNOTATE_SITE_BEGIN(rows);\nfor (int i = 0; i < n; i++) {\n    work(i);\n}\nANNOTATE_SITE_END();",
     "ANNOTATE_SITE_BEGIN(rows);\nfor (int i = 0; i < n; i++) {\n    ANNOTATE_ITERATION_TASK(row);\n"
     "    work(i);\n}\nANNOTATE_SITE_END();"},
    {"task-outside-site", TC_WARNING, "a task ran outside any site",
     "put ANNOTATE_SITE_BEGIN before the loop and ANNOTATE_SITE_END after it",
     "A task belongs to the innermost open site of its thread. These had none, and were ignored.",
     "for (int i = 0; i < n; i++) {\n    ANNOTATE_ITERATION_TASK(row);\n    work(i);\n}",
     "ANNOTATE_SITE_BEGIN(rows);\nfor (int i = 0; i < n; i++) {\n    ANNOTATE_ITERATION_TASK(row);\n"
     "    work(i);\n}\nANNOTATE_SITE_END();"},
    {"site-not-ended", TC_WARNING, "a site was left without its end",
     "put ANNOTATE_SITE_END on every way out of the loop; an OpenMP loop cannot be left early either",
     "A return, a jump, an exception or an exit skipped the site's end. The instance is closed when "
     "the stack shows that it was left, and its last task is given no more than the usual time.",
     "    if (found(i))\n        return i;",
     "    if (found(i)) {\n        ANNOTATE_SITE_END();\n        return i;\n    }"},
    {"task-not-ended", TC_WARNING, "a task was left without its end",
     "put ANNOTATE_TASK_END on every way out of the task, or use ANNOTATE_ITERATION_TASK, which needs none",
     "The task was still open when it began again, or when its site ended. It is taken to end there.",
     "ANNOTATE_TASK_BEGIN(item);\nif (skip(i))\n    continue;\nwork(i);\nANNOTATE_TASK_END();",
     "ANNOTATE_ITERATION_TASK(item);\nif (skip(i))\n    continue;\nwork(i);"},
    {"unmatched-end", TC_WARNING, "an end or a release had nothing to close",
     "remove it, or make sure that every path to it passes the matching begin",
     "No site, task or lock of that kind was open, so the annotation was ignored.",
     "if (n > 0)\n    ANNOTATE_SITE_BEGIN(rows);\n...\nANNOTATE_SITE_END();",
     "ANNOTATE_SITE_BEGIN(rows);\n...\nANNOTATE_SITE_END();"},
    {"lock-not-released", TC_WARNING, "a task ended while holding a lock",
     "put ANNOTATE_LOCK_RELEASE on every way out of the locked code",
     "The lock is taken to be held until the end of the task, which can only lower the prediction.",
     "ANNOTATE_LOCK_ACQUIRE(0);\nif (seen[k])\n    continue;\nseen[k] = 1;\nANNOTATE_LOCK_RELEASE(0);",
     "ANNOTATE_LOCK_ACQUIRE(0);\nif (!seen[k])\n    seen[k] = 1;\nANNOTATE_LOCK_RELEASE(0);"},
    {"tasks-too-small", TC_WARNING, "the tasks are too short to model well",
     "mark an outer loop, or make one task of many iterations and give their number to "
     "ANNOTATE_AGGREGATE_TASK",
     "An annotation in a loop's body keeps the compiler from vectorising it, so a loop of very short "
     "iterations is measured slower than it really runs, and the prediction has to allow for that. Tasks this short "
     "are also timed only in groups, and cost more to hand out one by one than to run.",
     "for (int i = 0; i < n; i++) {\n    ANNOTATE_ITERATION_TASK(add);\n    a[i] += b[i];\n}",
     "ANNOTATE_ITERATION_TASK(add);\nANNOTATE_AGGREGATE_TASK(n);\nfor (int i = 0; i < n; i++)\n"
     "    a[i] += b[i];"},
    {"already-parallel", TC_WARNING, "annotations ran on several threads",
     "measure a serial run: build without -fopenmp, or set OMP_NUM_THREADS=1",
     "Each thread is recorded by itself, and their counts and times are added. The prediction takes "
     "each instance to have had the machine to itself, and tasks on a thread where no site is open "
     "are left out.",
     "OMP_NUM_THREADS=8 " RUN "./app", "OMP_NUM_THREADS=1 " RUN "./app"},
    {"limit-exceeded", TC_WARNING, "the annotations went past a limit of the recorder",
     "annotate fewer levels or places",
     "A thread can have 32,768 sites and tasks open, hold 64 locks, and reach 4,096 different sites "
     "and 16,384 annotations. A name has at most 1,024 bytes, and a process 1,024 annotated threads "
     "at once. What lies within the limits is still recorded.",
     "write (name, '(a, i0)') 'step', step\ncall annotate_site_begin(name)",
     "call annotate_site_begin('step')"},

    {"program-not-started", TC_WARNING, "the program could not be started",
     "check that the command runs by itself",
     "The message says which of these it was: a missing file, a missing execute permission, a "
     "missing interpreter, a missing shared library, or a file that this machine cannot run.",
     RUN "app", RUN "./app"},
    {"program-failed", TC_WARNING, "the program exited with a failure status",
     "see the program's own output for the reason",
     "All that ran before the exit is in the report, but it may not be typical of a full run.",
     RUN "./app missing.dat", RUN "./app input.dat"},
    {"program-killed", TC_WARNING, "the program was ended by a signal",
     "nothing is lost; for a result on the whole job, let it run to its end",
     "Every finished site instance is in the report, and an unfinished one is used as far as it got. "
     "That holds even if threadcast was killed with the program, as by a batch system's time limit.",
     "timeout 10 " RUN "./app", "threadcast suitability --duration 10 -- ./app"},
    {"check-outdated", TC_WARNING, "a source file has changed since it was checked",
     "rebuild, and run 'threadcast dependencies' again",
     "A verdict holds for the text that was checked. The plan is still shown, but 'threadcast patch' "
     "writes nothing until the new text has been checked.",
     "threadcast dependencies -- ./app-debug\n$EDITOR app.c\nthreadcast report",
     "$EDITOR app.c && make app-debug\nthreadcast dependencies -- ./app-debug\nthreadcast report"},
    {"slower-than-serial", TC_WARNING, "a threaded site is slower than it was in the serial run",
     "take its directive out; 'threadcast report --site NAME' says what its threads lose time to",
     "Speedups are relative to the threaded program on one thread. That can itself be slow, as with "
     "atomic updates or a loop that is no longer vectorised. So each site's best time is also held "
     "against the project's newest prediction, if that ran with the same arguments.",
     "threadcast patch --sites all | patch -p1\nmake && threadcast verify -- ./app",
     "threadcast patch | patch -p1\nmake && threadcast verify -- ./app"},
    {"program-running", TC_NOTE, "the program is still running",
     "ask again later, or end the run with 'threadcast control stop'",
     "The report shows the run so far.",
     RUN "./server &\nthreadcast report", RUN "./server &\nthreadcast control stop\nthreadcast report"},

    {"sampling-not-permitted", TC_WARNING, "the system allows no way to sample the program",
     "allow perf events with: sysctl kernel.perf_event_paranoid=2",
     "threadcast samples with perf events or, where they are forbidden, with ptrace. Neither needs root "
     "or a hardware counter. The message names the setting that forbids both. A prediction needs no "
     "samples, and only lacks its list of routines without them.",
     "docker run --security-opt seccomp=strict.json image threadcast survey -- ./app",
     "docker run --cap-add SYS_PTRACE image threadcast survey -- ./app"},

    {"result-not-writable", TC_WARNING, "the result cannot be written",
     "name a directory that you can write to with --project-dir",
     "This is checked before the program starts. It can also happen later, if the program changes "
     "its user or its root directory, or has no file descriptor to spare.",
     "threadcast suitability --project-dir /usr/results -- ./app",
     "threadcast suitability --project-dir ~/results -- ./app"},
    {"disk-full", TC_WARNING, "the result ran out of room",
     "free some space, raise 'ulimit -f', or use another disk with --project-dir",
     "The disk, a quota or a file-size limit stopped a trace from growing. The program is not "
     "affected. Counts and totals stay exact for as long as their counters fit, and tasks are merged "
     "more coarsely. A process needs at most 64 MB.",
     "ulimit -f 64; " RUN "./app", "ulimit -f unlimited; " RUN "./app"},
    {"launcher-inside", TC_WARNING, "the ranks of an MPI launch were recorded as one program",
     "put threadcast between the launcher and the program",
     "Started before the launcher, threadcast sees only this node's ranks and adds them up. It cannot "
     "tell which is the slowest, or how long each waits for the others.",
     RUN "mpirun -np 4 ./app", "mpirun -np 4 " RUN "./app"},
    {"ranks-missing", TC_WARNING, "some ranks of an MPI launch left no part in the result",
     "start every rank under threadcast, with a project directory that all the nodes share",
     "The launcher told each rank how many there are. A rank has no part if it was not started under "
     "threadcast, or if its node has its own directory of that name; then copy its rank-N directory "
     "into the result.",
     "mpirun -np 64 threadcast suitability --project-dir /tmp/runs -- ./app",
     "mpirun -np 64 threadcast suitability --project-dir $HOME/runs -- ./app"},
    {"ranks-share-cores", TC_NOTE, "the ranks of a node have too few cores for these threads",
     "put fewer ranks on each node, so that each has cores for its threads",
     "Thread counts are for each rank, and the ranks of a node share its cores. The speedups suppose "
     "a node with a core for each thread of each rank, and the same memory bandwidth.",
     "srun --ntasks-per-node 32 " RUN "./app",
     "srun --ntasks-per-node 4 --cpus-per-task 8 " RUN "./app"},
    {"trace-truncated", TC_WARNING, "part of the result is missing",
     "copy the whole result directory again, or collect again",
     "A file is shorter than it was written, or gone. Killing a run does not do this; an interrupted "
     "copy or a crash of the machine can. All that is intact is used.",
     "scp node:results/suitability-001/*.xml .", "scp -r node:results ."},
    {"trace-damaged", TC_WARNING, "part of the result fails its checksum",
     "copy the whole result directory again, or collect again",
     "Every 16-byte record has its own checksum. Those that fail are left out, and the rest is used.",
     "unix2dos results/suitability-001/*", "cp -r results elsewhere"},
    {"result-too-new", TC_WARNING, "the result was made by a newer threadcast",
     "read it with the threadcast that collected it, or a later one",
     "Each release reads the results of all earlier ones. It does not guess at a later format.",
     "/opt/old/bin/threadcast report", "/opt/new/bin/threadcast report"},
    {"build-failed", TC_ERROR_SEVERITY, "the program could not be built",
     "give --build a command that builds it from here, with gcc, g++, gfortran or clang",
     "'threadcast parallelize' runs your build once, and then repeats its commands with other flags. "
     "Either your build failed, or it uses another compiler, or the program does not compile with "
     "-O0 or with -fopenmp.",
     "threadcast parallelize --build 'make FC=ifort' -- ./app",
     "threadcast parallelize --build 'make FC=gfortran' -- ./app"},
    {"build-not-seen", TC_ERROR_SEVERITY, "the build did not compile the whole program",
     "remove the program and its objects, as with 'make clean', and run the same command again",
     "threadcast learns how each file is compiled by watching the build, and keeps that in the "
     "project. A build that finds some of the program up to date shows nothing of that part.",
     "make && threadcast parallelize --build make -- ./app",
     "make clean && threadcast parallelize --build make -- ./app"},
    {"dormant-directives", TC_WARNING, "the source has OpenMP directives that its build ignores",
     "delete those that you do not trust, and run the same command again",
     "The patch is built with -fopenmp, which turns them on too. They are not checked for "
     "dependences: they are only known to give the same output on the input that was compared.",
     "#pragma omp parallel for /* left from an old attempt */\nfor (i = 0; i < n; i++)",
     "for (i = 0; i < n; i++)"},
    {"time-not-sampled", TC_WARNING, "much of the program's CPU time was not sampled",
     "raise --rate, or give each thread and process more to do",
     "A thread or a process is sampled from the moment that it is noticed. One that lives for only a "
     "millisecond or two may be gone by then, so the shares leave out its work.",
     "threadcast survey -- ./app", "threadcast survey --rate 10000 -- ./app"},
    {"no-openmp", TC_WARNING, "the program that was to be verified has no OpenMP",
     "add the directives, as 'threadcast patch' does, and compile and link with -fopenmp",
     "'threadcast verify' times a threaded program. This one never calls an OpenMP runtime, so its "
     "sites are timed but not compared with the prediction.",
     "cc -O2 -g app.c $(pkg-config --cflags --libs threadcast) -o app",
     "cc -O2 -g -fopenmp app.c $(pkg-config --cflags --libs threadcast) -o app"},
    {"machine-busy", TC_WARNING, "other programs were using the cores",
     "run the same command again when the machine is idle, or on cores of its own",
     "Threads that share their cores with other work gain little or nothing, so a measured "
     "speedup may be too low. 'threadcast parallelize' may also have left loops serial that would "
     "gain, and does not keep such timings.",
     "./other-job & threadcast parallelize --build make -- ./app",
     "./other-job; threadcast parallelize --build make -- ./app"},
    {"output-differs", TC_ERROR_SEVERITY, "-fopenmp alone changes the program's output",
     "look at its code under _OPENMP or !$, and at Fortran locals that rely on being saved",
     "The flag switches on code that the serial build leaves out, and moves Fortran's local arrays to "
     "the stack. No patch can be verified until the program gives the same results with it.",
     "#ifdef _OPENMP\n    n /= omp_get_max_threads();\n#endif", "/* the same n in every build */"},
    {"output-unstable", TC_ERROR_SEVERITY, "the serial program has no results that repeat",
     "give it a fixed seed, or an input on which its results do not vary",
     "A patch is verified by comparing outputs with the serial run's. Times, dates and process ids "
     "are found and left out, but any other result must be the same in every serial run, and there "
     "must be one.",
     "srand(time(NULL));", "srand(argc > 1 ? atoi(argv[1]) : time(NULL));"},
    {"writes-outside", TC_ERROR_SEVERITY, "the program writes outside its working directory",
     "have it write below the current directory, or run threadcast from a directory that holds the file",
     "'threadcast parallelize' runs the program many times, each in a private copy of the working "
     "directory. A file elsewhere would be written again by every run.",
     "threadcast parallelize --build make -- ./app --log /data/run.log",
     "threadcast parallelize --build make -- ./app --log run.log"},
    {0},
};
/* clang-format on */

const TcCatalogEntry *tc_catalog_find(const char *id)
{
    for (const TcCatalogEntry *entry = tc_catalog; entry->id; entry++)
        if (strcmp(entry->id, id) == 0)
            return entry;
    return NULL;
}
