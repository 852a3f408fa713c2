AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)
WARNINGS = -Wall -Wextra -Wshadow -Wmissing-prototypes -Wstrict-prototypes $(WERROR)
AM_CFLAGS = -std=c11 $(WARNINGS) $(ENGINE_CFLAGS) $(SANITIZERS)
LDADD = $(layers) $(ENGINE_LIBS) -lstdc++ -lm -lpthread
AM_LDFLAGS = $(SANITIZERS)
ARFLAGS = cr

# What runs inside the user's process

GUEST_CFLAGS = -std=c11 $(WARNINGS) -fPIC -fvisibility=hidden $(GUEST_SANITIZERS)

include_HEADERS = annotate/advisor-annotate.h
lib_LIBRARIES = libadvisor.a libthreadcast-recorder.a

libadvisor_a_SOURCES = fortran/stub.c
libadvisor_a_CPPFLAGS = -I$(srcdir)/annotate
libadvisor_a_CFLAGS = $(GUEST_CFLAGS)

libthreadcast_recorder_a_SOURCES = \
	annotate/archive.c \
	annotate/archive.h \
	annotate/calls.c \
	annotate/calls.h \
	annotate/catalog.c \
	annotate/catalog.h \
	annotate/check-request.h \
	annotate/checking.c \
	annotate/checking.h \
	annotate/clock.c \
	annotate/clock.h \
	annotate/compact.c \
	annotate/compact.h \
	annotate/control-format.h \
	annotate/cost.c \
	annotate/cost.h \
	annotate/event.h \
	annotate/frame.c \
	annotate/frame.h \
	annotate/item.c \
	annotate/item.h \
	annotate/journal.c \
	annotate/journal.h \
	annotate/lane.c \
	annotate/lane.h \
	annotate/lock.c \
	annotate/lock.h \
	annotate/module.c \
	annotate/module.h \
	annotate/pace.h \
	annotate/pairing.c \
	annotate/pairing.h \
	annotate/preemption.c \
	annotate/preemption.h \
	annotate/probe_pause.c \
	annotate/probe_pause.h \
	annotate/process.c \
	annotate/process.h \
	annotate/recorder.c \
	annotate/recorder.h \
	annotate/repair.c \
	annotate/repair.h \
	annotate/sites_only.c \
	annotate/sites_only.h \
	annotate/store.c \
	annotate/store.h \
	annotate/system.c \
	annotate/system.h \
	annotate/task.c \
	annotate/task.h \
	annotate/trace-format.h
libthreadcast_recorder_a_CFLAGS = $(GUEST_CFLAGS)

pkglibexec_PROGRAMS = threadcast-recorder.so

# Never unloaded, since it leaves handlers for fork and for the ends of threads.
# ITT's entry points are only here, so that they never enter a program's own link.
threadcast_recorder_so_SOURCES = \
	annotate/itt-format.h \
	annotate/itt_api.c \
	annotate/itt_frames.c \
	annotate/itt_frames.h \
	annotate/itt_guest.h \
	annotate/itt_handles.c \
	annotate/itt_handles.h \
	annotate/itt_ledger.c \
	annotate/itt_ledger.h \
	annotate/itt_model.c
threadcast_recorder_so_CFLAGS = $(GUEST_CFLAGS)
threadcast_recorder_so_LDADD = $(libthreadcast_recorder_a_OBJECTS)
threadcast_recorder_so_DEPENDENCIES = libthreadcast-recorder.a
threadcast_recorder_so_LINK = $(CC) $(CFLAGS) $(LDFLAGS) -shared -static-libgcc -pthread -Wl,-z,nodelete,-z,defs -o $@

fortransourcedir = $(pkgdatadir)/fortran
dist_fortransource_DATA = fortran/advisor_annotate.f90 fortran/stub.c

# The second copy is for a prefix of /usr, whose include directory pkg-config leaves out and
# gfortran does not search.
if HAVE_FORTRAN
nodist_include_HEADERS = advisor_annotate.mod
nodist_pkginclude_HEADERS = advisor_annotate.mod
endif

advisor_annotate.mod: fortran/advisor_annotate.f90
	$(AM_V_GEN)$(FC) $(FCFLAGS) -c $(srcdir)/fortran/advisor_annotate.f90 -o advisor_annotate.o && touch $@

pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = threadcast.pc

cmakedir = $(libdir)/cmake/threadcast
nodist_cmake_DATA = threadcast-config.cmake threadcast-config-version.cmake

from_libdir = realpath -ms --relative-to='$(libdir)'
substitute = $(AM_V_GEN)$(SED) -e 's|@prefix[@]|$(prefix)|' -e 's|@libdir[@]|$(libdir)|' \
	-e 's|@includedir[@]|$(includedir)|' -e 's|@VERSION[@]|$(VERSION)|' \
	-e "s|@includedir_from_libdir[@]|`$(from_libdir) '$(includedir)'`|" \
	-e "s|@pkgdatadir_from_libdir[@]|`$(from_libdir) '$(pkgdatadir)'`|"

threadcast.pc: threadcast.pc.in Makefile
	$(substitute) $(srcdir)/$@.in >$@
threadcast-config.cmake: cmake/threadcast-config.cmake.in Makefile
	$(substitute) $(srcdir)/cmake/$@.in >$@
threadcast-config-version.cmake: cmake/threadcast-config-version.cmake.in Makefile
	$(substitute) $(srcdir)/cmake/$@.in >$@

# The engine and the program

if !RECORDER_ONLY

# A folder includes only from those after it.
layers = \
	libreport.a \
	libdiagnose.a \
	librun.a \
	libplan.a \
	libresult.a \
	libsurvey.a \
	libmodel.a \
	libdepend.a \
	libtrace.a \
	libmachine.a \
	libbinary.a \
	libsource.a \
	libstore.a \
	libbase.a
noinst_LIBRARIES = $(layers)

libreport_a_SOURCES = \
	lib/report/aliases.c \
	lib/report/aliases.h \
	lib/report/annotations.c \
	lib/report/annotations.h \
	lib/report/changes.c \
	lib/report/contention.c \
	lib/report/counterparts.c \
	lib/report/counterparts.h \
	lib/report/csv.c \
	lib/report/contention.h \
	lib/report/csv.h \
	lib/report/csv_tables.c \
	lib/report/csv_tables.h \
	lib/report/dependencies.c \
	lib/report/dependencies.h \
	lib/report/document.c \
	lib/report/document.h \
	lib/report/figures.c \
	lib/report/figures.h \
	lib/report/groups.c \
	lib/report/groups.h \
	lib/report/headline.c \
	lib/report/headline.h \
	lib/report/html.c \
	lib/report/html.h \
	lib/report/html_answer.c \
	lib/report/html_answer.h \
	lib/report/html_document.c \
	lib/report/html_document.h \
	lib/report/html_figures.c \
	lib/report/html_figures.h \
	lib/report/html_links.c \
	lib/report/html_links.h \
	lib/report/html_pictures.c \
	lib/report/html_pictures.h \
	lib/report/html_plan.c \
	lib/report/html_plan.h \
	lib/report/html_project.c \
	lib/report/html_project.h \
	lib/report/page.c \
	lib/report/page.h \
	lib/report/plan.c \
	lib/report/plan.h \
	lib/report/plan_prediction.c \
	lib/report/proof.c \
	lib/report/proof.h \
	lib/report/ranks.c \
	lib/report/ranks.h \
	lib/report/redact.c \
	lib/report/redact.h \
	lib/report/render.c \
	lib/report/render.h \
	lib/report/report.c \
	lib/report/report.h \
	lib/report/routines.c \
	lib/report/routines.h \
	lib/report/run.c \
	lib/report/run.h \
	lib/report/scalar.c \
	lib/report/scalar.h \
	lib/report/step_lines.c \
	lib/report/step_lines.h \
	lib/report/suitability.c \
	lib/report/suitability.h \
	lib/report/survey.c \
	lib/report/survey.h \
	lib/report/survey_advice.c \
	lib/report/survey_advice.h \
	lib/report/survey_views.c \
	lib/report/survey_views.h \
	lib/report/table.c \
	lib/report/table.h \
	lib/report/tasks.c \
	lib/report/tasks.h \
	lib/report/text.c \
	lib/report/text.h \
	lib/report/text_basis.c \
	lib/report/text_dependencies.c \
	lib/report/text_diagnoses.c \
	lib/report/text_plan.c \
	lib/report/text_proof.c \
	lib/report/text_ranks.c \
	lib/report/text_suitability.c \
	lib/report/text_survey.c \
	lib/report/text_offers.c \
	lib/report/text_offers.h \
	lib/report/text_tasks.c \
	lib/report/text_verify.c \
	lib/report/verdict.c \
	lib/report/verdict.h \
	lib/report/verify.c \
	lib/report/verify.h \
	lib/report/vocabulary.c \
	lib/report/vocabulary.h \
	lib/report/xml.c \
	lib/report/xml.h

libdiagnose_a_SOURCES = \
	lib/diagnose/absences.c \
	lib/diagnose/annotations.c \
	lib/diagnose/catalog.c \
	lib/diagnose/catalog.h \
	lib/diagnose/checks.c \
	lib/diagnose/checks.h \
	lib/diagnose/dependencies.c \
	lib/diagnose/diagnosis.c \
	lib/diagnose/diagnosis.h \
	lib/diagnose/module.c \
	lib/diagnose/ranks.c \
	lib/diagnose/reasons.c \
	lib/diagnose/reasons.h \
	lib/diagnose/run.c \
	lib/diagnose/verify.c \
	lib/diagnose/verify.h \
	lib/diagnose/survey.c

librun_a_SOURCES = \
	lib/run/build/build.c \
	lib/run/build/build.h \
	lib/run/build/command.c \
	lib/run/build/command.h \
	lib/run/build/elf_files.c \
	lib/run/build/elf_files.h \
	lib/run/build/flags.c \
	lib/run/build/flags.h \
	lib/run/build/graph.c \
	lib/run/build/graph.h \
	lib/run/build/link_command.c \
	lib/run/build/link_command.h \
	lib/run/build/mirror.c \
	lib/run/build/mirror.h \
	lib/run/build/options.c \
	lib/run/build/options.h \
	lib/run/build/record.c \
	lib/run/build/record.h \
	lib/run/build/replay.c \
	lib/run/build/replay.h \
	lib/run/build/spy_log.c \
	lib/run/build/spy_log.h \
	lib/run/build/step.c \
	lib/run/build/step.h \
	lib/run/build/tree.c \
	lib/run/build/tree.h \
	lib/run/check_command.c \
	lib/run/check_command.h \
	lib/run/check_progress.c \
	lib/run/check_progress.h \
	lib/run/collector.c \
	lib/run/collector.h \
	lib/run/control.c \
	lib/run/control.h \
	lib/run/exit_timer.c \
	lib/run/exit_timer.h \
	lib/run/launch.c \
	lib/run/launch.h \
	lib/run/memory_probe.c \
	lib/run/memory_probe.h \
	lib/run/native_run.c \
	lib/run/native_run.h \
	lib/run/result_updater.c \
	lib/run/result_updater.h \
	lib/run/sample/census.c \
	lib/run/sample/census.h \
	lib/run/sample/descriptor.c \
	lib/run/sample/descriptor.h \
	lib/run/sample/interrupted.c \
	lib/run/sample/interrupted.h \
	lib/run/sample/perf.c \
	lib/run/sample/perf.h \
	lib/run/sample/refusal.c \
	lib/run/sample/refusal.h \
	lib/run/sample/sampler.c \
	lib/run/sample/sampler.h \
	lib/run/sample/snapshot.h \
	lib/run/sample/stop.c \
	lib/run/sample/stop.h \
	lib/run/sample/tracee.c \
	lib/run/sample/tracee.h \
	lib/run/sample/transfer.c \
	lib/run/sample/transfer.h \
	lib/run/sample/unwinder.c \
	lib/run/sample/unwinder.h \
	lib/run/sample/wait.c \
	lib/run/sample/wait.h \
	lib/run/sample/writer.c \
	lib/run/sample/writer.h \
	lib/run/signals.c \
	lib/run/signals.h \
	lib/run/supervisor.c \
	lib/run/supervisor.h \
	lib/run/time_left.c \
	lib/run/time_left.h \
	lib/run/trial/comparison.c \
	lib/run/trial/difference.c \
	lib/run/trial/experiment.c \
	lib/run/trial/experiment.h \
	lib/run/trial/fields.c \
	lib/run/trial/fields.h \
	lib/run/trial/guard.c \
	lib/run/trial/guard.h \
	lib/run/trial/masks.c \
	lib/run/trial/masks.h \
	lib/run/trial/outputs.h \
	lib/run/trial/paths.c \
	lib/run/trial/paths.h \
	lib/run/trial/private_copy.c \
	lib/run/trial/private_copy.h \
	lib/run/trial/process_tree.c \
	lib/run/trial/process_tree.h \
	lib/run/trial/reference.c \
	lib/run/trial/reference.h \
	lib/run/trial/run_folder.c \
	lib/run/trial/run_folder.h \
	lib/run/trial/same_input.c \
	lib/run/trial/same_input.h \
	lib/run/trial/saved_run.c \
	lib/run/trial/saved_run.h \
	lib/run/trial/workspace.c \
	lib/run/trial/workspace.h

libplan_a_SOURCES = \
	lib/plan/annotating.c \
	lib/plan/annotating.h \
	lib/plan/brief_instances.c \
	lib/plan/brief_instances.h \
	lib/plan/choices.c \
	lib/plan/choices.h \
	lib/plan/directive.c \
	lib/plan/directive.h \
	lib/plan/edits.c \
	lib/plan/edits.h \
	lib/plan/gain.c \
	lib/plan/gain.h \
	lib/plan/hot_loops.c \
	lib/plan/hot_loops.h \
	lib/plan/offers.c \
	lib/plan/offers.h \
	lib/plan/poor_sites.c \
	lib/plan/poor_sites.h \
	lib/plan/annotation_patch.c \
	lib/plan/annotation_patch.h \
	lib/plan/own_copies.c \
	lib/plan/own_copies.h \
	lib/plan/patch.c \
	lib/plan/plan.c \
	lib/plan/plan.h \
	lib/plan/revision.c \
	lib/plan/revision.h \
	lib/plan/selections.c \
	lib/plan/selections.h \
	lib/plan/team.c \
	lib/plan/team.h \
	lib/plan/vectors.c \
	lib/plan/vectors.h

libresult_a_SOURCES = \
	lib/result/arrays.c \
	lib/result/check_limits.c \
	lib/result/arrays.h \
	lib/result/check_limits.h \
	lib/result/check_log.c \
	lib/result/check_log.h \
	lib/result/check_tallies.c \
	lib/result/check_tallies.h \
	lib/result/checks.c \
	lib/result/checks.h \
	lib/result/code_index.c \
	lib/result/code_index.h \
	lib/result/threading.c \
	lib/result/threading.h \
	lib/result/combine.c \
	lib/result/combine.h \
	lib/result/contention.c \
	lib/result/false_sharing.c \
	lib/result/format_1_verdict.c \
	lib/result/contention.h \
	lib/result/false_sharing.h \
	lib/result/format_1_verdict.h \
	lib/result/library_calls.c \
	lib/result/library_time.c \
	lib/result/mpi_time.c \
	lib/result/mpi_time.h \
	lib/result/parts.c \
	lib/result/library_calls.h \
	lib/result/library_time.h \
	lib/result/parts.h \
	lib/result/result.c \
	lib/result/result.h \
	lib/result/sharing.c \
	lib/result/spool.c \
	lib/result/sharing.h \
	lib/result/spool.h \
	lib/result/true_time.c \
	lib/result/verdicts.c \
	lib/result/true_time.h \
	lib/result/verdicts.h

libsurvey_a_SOURCES = \
	lib/survey/code.c \
	lib/survey/code.h \
	lib/survey/members.c \
	lib/survey/mpi.c \
	lib/survey/members.h \
	lib/survey/mpi.h \
	lib/survey/routines.c \
	lib/survey/routines.h \
	lib/survey/samples.c \
	lib/survey/samples.h \
	lib/survey/totals.c \
	lib/survey/totals.h \
	lib/survey/waits.c \
	lib/survey/waits.h

libmodel_a_SOURCES = \
	lib/model/changes.c \
	lib/model/changes.h \
	lib/model/choice.c \
	lib/model/choice.h \
	lib/model/chunk_dispatch.c \
	lib/model/chunk_dispatch.h \
	lib/model/contention.c \
	lib/model/cyclic.c \
	lib/model/contention.h \
	lib/model/cyclic.h \
	lib/model/facts.c \
	lib/model/facts.h \
	lib/model/forecast.c \
	lib/model/forecast.h \
	lib/model/groups.c \
	lib/model/groups.h \
	lib/model/interruptions.c \
	lib/model/lock_queues.c \
	lib/model/lock_queues.h \
	lib/model/lock_table.c \
	lib/model/lock_table.h \
	lib/model/loop_locks.c \
	lib/model/loop_locks.h \
	lib/model/locks.c \
	lib/model/interruptions.h \
	lib/model/locks.h \
	lib/model/loop_costs.c \
	lib/model/loop_costs.h \
	lib/model/loop_replay.c \
	lib/model/loop_replay.h \
	lib/model/memory.c \
	lib/model/memory.h \
	lib/model/outcome.c \
	lib/model/outcome.h \
	lib/model/period.c \
	lib/model/period.h \
	lib/model/resonance.c \
	lib/model/resonance.h \
	lib/model/program.c \
	lib/model/program.h \
	lib/model/ready_queue.h \
	lib/model/replay.h \
	lib/model/schedule.c \
	lib/model/schedule.h \
	lib/model/site.c \
	lib/model/site.h \
	lib/model/slowest.c \
	lib/model/slowest.h \
	lib/model/task_graph.c \
	lib/model/task_graph.h \
	lib/model/task_pool.c \
	lib/model/task_pool.h \
	lib/model/task_replay.c \
	lib/model/task_replay.h \
	lib/model/task_times.c \
	lib/model/task_times.h \
	lib/model/timeline.c \
	lib/model/timeline.h \
	lib/model/what_if.c \
	lib/model/what_if.h

libdepend_a_SOURCES = \
	valgrind/log-format.h \
	lib/depend/analysis.c \
	lib/depend/analysis.h \
	lib/depend/atomics.c \
	lib/depend/atomics.h \
	lib/depend/attribution.c \
	lib/depend/attribution.h \
	lib/depend/bars.c \
	lib/depend/bars.h \
	lib/depend/bounds.c \
	lib/depend/bounds.h \
	lib/depend/classes.c \
	lib/depend/classes.h \
	lib/depend/classify.c \
	lib/depend/classify.h \
	lib/depend/combiner.c \
	lib/depend/combiner.h \
	lib/depend/context.c \
	lib/depend/context.h \
	lib/depend/control.c \
	lib/depend/control.h \
	lib/depend/copies.c \
	lib/depend/copies.h \
	lib/depend/coverage.c \
	lib/depend/coverage.h \
	lib/depend/evidence.c \
	lib/depend/evidence.h \
	lib/depend/exchange.h \
	lib/depend/exposure.c \
	lib/depend/exposure.h \
	lib/depend/findings.c \
	lib/depend/findings.h \
	lib/depend/gaps.c \
	lib/depend/gaps.h \
	lib/depend/guards.c \
	lib/depend/guards.h \
	lib/depend/induction.c \
	lib/depend/induction.h \
	lib/depend/inner_loops.c \
	lib/depend/inner_loops.h \
	lib/depend/judge.c \
	lib/depend/judge.h \
	lib/depend/lanes.c \
	lib/depend/lanes.h \
	lib/depend/large_arrays.c \
	lib/depend/large_arrays.h \
	lib/depend/liveness.c \
	lib/depend/liveness.h \
	lib/depend/merge.c \
	lib/depend/nest.c \
	lib/depend/nest.h \
	lib/depend/observed.c \
	lib/depend/observed.h \
	lib/depend/output.c \
	lib/depend/output.h \
	lib/depend/parse_check.c \
	lib/depend/parse_check.h \
	lib/depend/parts.c \
	lib/depend/parts.h \
	lib/depend/paths.c \
	lib/depend/paths.h \
	lib/depend/places.c \
	lib/depend/places.h \
	lib/depend/remedies.c \
	lib/depend/remedies.h \
	lib/depend/safe_state.c \
	lib/depend/safe_state.h \
	lib/depend/scratch.c \
	lib/depend/scratch.h \
	lib/depend/sections.c \
	lib/depend/sections.h \
	lib/depend/selection.c \
	lib/depend/selection.h \
	lib/depend/shared_lines.c \
	lib/depend/site_shape.c \
	lib/depend/shared_lines.h \
	lib/depend/site_shape.h \
	lib/depend/spelling.c \
	lib/depend/spelling.h \
	lib/depend/subscripts.c \
	lib/depend/subscripts.h \
	lib/depend/targets.c \
	lib/depend/targets.h \
	lib/depend/unexplained.c \
	lib/depend/unexplained.h \
	lib/depend/unreached.c \
	lib/depend/unreached.h \
	lib/depend/update.c \
	lib/depend/update.h \
	lib/depend/uses.c \
	lib/depend/uses.h \
	lib/depend/variable_lookup.c \
	lib/depend/variable_lookup.h \
	lib/depend/verdict.c \
	lib/depend/verdict.h

libtrace_a_SOURCES = \
	lib/trace/catalog.c \
	lib/trace/catalog.h \
	lib/trace/image.c \
	lib/trace/image.h \
	lib/trace/itt.c \
	lib/trace/itt.h \
	lib/trace/names.c \
	lib/trace/names.h \
	lib/trace/recording.c \
	lib/trace/recording.h \
	lib/trace/sample.c \
	lib/trace/sample.h \
	lib/trace/symbolizer.c \
	lib/trace/symbolizer.h \
	lib/trace/thread.c \
	lib/trace/thread.h \
	lib/trace/tree.c \
	lib/trace/tree.h \
	lib/trace/unfinished.c \
	lib/trace/unfinished.h

libmachine_a_SOURCES = \
	lib/machine/bandwidth.c \
	lib/machine/bandwidth.h \
	lib/machine/cache.c \
	lib/machine/cache.h \
	lib/machine/busy.c \
	lib/machine/busy.h \
	lib/machine/calibrate.c \
	lib/machine/calibrate.h \
	lib/machine/cgroup.c \
	lib/machine/cgroup.h \
	lib/machine/load.c \
	lib/machine/load.h \
	lib/machine/measure_bandwidth.c \
	lib/machine/measure_bandwidth.h \
	lib/machine/profile.c \
	lib/machine/profile.h \
	lib/machine/topology.c \
	lib/machine/topology.h

libbinary_a_SOURCES = \
	lib/binary/aarch64.c \
	lib/binary/aarch64.h \
	lib/binary/annotated_loop.c \
	lib/binary/binary.c \
	lib/binary/binary.h \
	lib/binary/build.h \
	lib/binary/callees.c \
	lib/binary/reach.c \
	lib/binary/reach.h \
	lib/binary/code.h \
	lib/binary/compilations.c \
	lib/binary/compilations.h \
	lib/binary/constants.c \
	lib/binary/debug_file.c \
	lib/binary/debug_file.h \
	lib/binary/elf_file.c \
	lib/binary/elf_file.h \
	lib/binary/flow.c \
	lib/binary/flow.h \
	lib/binary/fortran_calls.c \
	lib/binary/frames.c \
	lib/binary/frames.h \
	lib/binary/function.c \
	lib/binary/function.h \
	lib/binary/imports.c \
	lib/binary/imports.h \
	lib/binary/instances.c \
	lib/binary/instances.h \
	lib/binary/instructions.c \
	lib/binary/instructions.h \
	lib/binary/internal.h \
	lib/binary/locate.c \
	lib/binary/loop_places.c \
	lib/binary/loop_sources.c \
	lib/binary/loop_sources.h \
	lib/binary/loops.c \
	lib/binary/loops.h \
	lib/binary/names.c \
	lib/binary/names.h \
	lib/binary/nearby.c \
	lib/binary/notes.c \
	lib/binary/nearby.h \
	lib/binary/notes.h \
	lib/binary/optimization.c \
	lib/binary/producer.h \
	lib/binary/ranges.c \
	lib/binary/ranges.h \
	lib/binary/scopes.c \
	lib/binary/vector_loops.c \
	lib/binary/x86_size.c \
	lib/binary/x86_size.h \
	lib/binary/algorithms.c \
	lib/binary/algorithms.h \
	lib/binary/openmp.c \
	lib/binary/source_paths.c \
	lib/binary/source_paths.h \
	lib/binary/units.c \
	lib/binary/units.h \
	lib/binary/unwind_ranges.c \
	lib/binary/unwind_ranges.h \
	lib/binary/user_code.c \
	lib/binary/variables.c \
	lib/binary/variables.h \
	lib/binary/x86_arguments.c \
	lib/binary/x86_arguments.h

libsource_a_SOURCES = \
	lib/source/annotation.c \
	lib/source/annotation.h \
	lib/source/c/parse.c \
	lib/source/c/parse.h \
	lib/source/c/transfer.c \
	lib/source/c/transfer.h \
	lib/source/c_code.c \
	lib/source/code.c \
	lib/source/code.h \
	lib/source/compilation.c \
	lib/source/compilation.h \
	lib/source/compile_flags.c \
	lib/source/compile_flags.h \
	lib/source/conditionals.c \
	lib/source/conditionals.h \
	lib/source/declarations.c \
	lib/source/declarations.h \
	lib/source/diff.c \
	lib/source/diff.h \
	lib/source/edit.c \
	lib/source/edit.h \
	lib/source/expression.c \
	lib/source/expression.h \
	lib/source/file.c \
	lib/source/file.h \
	lib/source/flow.c \
	lib/source/flow.h \
	lib/source/fortran/actions.c \
	lib/source/fortran/allocation.c \
	lib/source/fortran/body.c \
	lib/source/fortran/body.h \
	lib/source/fortran/calls.c \
	lib/source/fortran/condition.c \
	lib/source/fortran/constants.c \
	lib/source/fortran/constructs.c \
	lib/source/fortran/cursor.c \
	lib/source/fortran/declarations.c \
	lib/source/fortran/designators.c \
	lib/source/fortran/expressions.c \
	lib/source/fortran/flags.c \
	lib/source/fortran/input.c \
	lib/source/fortran/input.h \
	lib/source/fortran/intrinsics.c \
	lib/source/fortran/io.c \
	lib/source/fortran/macros.c \
	lib/source/fortran/macros.h \
	lib/source/fortran/modules.c \
	lib/source/fortran/outline.c \
	lib/source/fortran/parse.c \
	lib/source/fortran/parse.h \
	lib/source/fortran/parser.h \
	lib/source/fortran/preprocessor.c \
	lib/source/fortran/reader.c \
	lib/source/fortran/reader.h \
	lib/source/fortran/scope.c \
	lib/source/fortran/specification.c \
	lib/source/fortran/storage.c \
	lib/source/fortran/symbols.c \
	lib/source/fortran/types.c \
	lib/source/hints.c \
	lib/source/hints.h \
	lib/source/includes.c \
	lib/source/includes.h \
	lib/source/kind.c \
	lib/source/kind.h \
	lib/source/language.c \
	lib/source/language.h \
	lib/source/line_marks.c \
	lib/source/line_marks.h \
	lib/source/lines.c \
	lib/source/lines.h \
	lib/source/literal.c \
	lib/source/literal.h \
	lib/source/loop_advice.c \
	lib/source/loop_advice.h \
	lib/source/site_directive.c \
	lib/source/site_directive.h \
	lib/source/loop_data.c \
	lib/source/loop_data.h \
	lib/source/loop_nature.c \
	lib/source/loop_nature.h \
	lib/source/loop_changes.c \
	lib/source/loop_changes.h \
	lib/source/loop_form.c \
	lib/source/loop_form.h \
	lib/source/loop_heads.c \
	lib/source/loop_heads.h \
	lib/source/loop_lines.c \
	lib/source/loop_lines.h \
	lib/source/path.c \
	lib/source/path.h \
	lib/source/pattern.c \
	lib/source/pattern.h \
	lib/source/placement.c \
	lib/source/placement.h \
	lib/source/program.c \
	lib/source/program.h \
	lib/source/routine.c \
	lib/source/routine.h \
	lib/source/scanner.c \
	lib/source/scanner.h \
	lib/source/site_body.c \
	lib/source/site_body.h \
	lib/source/source_text.c \
	lib/source/source_text.h \
	lib/source/statement_edits.c \
	lib/source/statement_edits.h \
	lib/source/text.c \
	lib/source/text.h \
	lib/source/trips.c \
	lib/source/trips.h \
	lib/source/vector_loop.c \
	lib/source/vector_loop.h \
	lib/source/walk.c

libstore_a_SOURCES = \
	annotate/item.c \
	annotate/store.c \
	annotate/system.c \
	lib/store/compile_commands.c \
	lib/store/compile_commands.h \
	lib/store/format_1.c \
	lib/store/format_1.h \
	lib/store/manifest.c \
	lib/store/manifest.h \
	lib/store/place.c \
	lib/store/place.h \
	lib/store/project.c \
	lib/store/project.h \
	lib/store/rank.c \
	lib/store/rank.h

libbase_a_SOURCES = \
	lib/base/each.h \
	lib/base/error.h \
	lib/base/processes.c \
	lib/base/processes.h \
	lib/base/quantile.c \
	lib/base/quantile.h \
	lib/base/record.c \
	lib/base/record.h \
	lib/base/words.c \
	lib/base/words.h \
	lib/base/xml_document.c \
	lib/base/xml_document.h

# The HTML page's sources become arrays in the engine. The scripts are joined in this order.
html_page = lib/report/html/page.html
html_style = lib/report/html/style.css lib/report/html/charts.css lib/report/html/media.css
html_script = \
	lib/report/html/report.js lib/report/html/words.js lib/report/html/elements.js \
	lib/report/html/choices.js lib/report/html/patch.js lib/report/html/plan.js \
	lib/report/html/loop_links.js \
	lib/report/html/table.js lib/report/html/charts.js lib/report/html/source.js \
	lib/report/html/directive.js lib/report/html/dependences.js \
	lib/report/html/site.js lib/report/html/sites.js \
	lib/report/html/answer.js lib/report/html/call_tree.js lib/report/html/survey.js \
	lib/report/html/lists.js lib/report/html/basis.js lib/report/html/main.js
dist_noinst_DATA = $(html_page) $(html_style) $(html_script) lib/report/html/report.d.ts
nodist_libreport_a_SOURCES = html-sources.c
MOSTLYCLEANFILES = html-sources.c

html-sources.c: $(html_page) $(html_style) $(html_script) Makefile
	$(AM_V_GEN)embed() { echo "const unsigned char tc_html_$$1[] = {"; shift; \
		od -An -v -tu1 "$$@" | $(SED) 's/[0-9][0-9]*/&,/g'; echo '0};'; }; \
	(cd $(srcdir) && embed page $(html_page) && embed style $(html_style) && \
		embed script $(html_script)) >$@

# It is preloaded into compilers, so it is never sanitized.
pkglibexec_PROGRAMS += threadcast-build-spy.so
threadcast_build_spy_so_SOURCES = \
	spy/build.c \
	spy/build.h \
	spy/build_calls.c \
	spy/build_files.c \
	spy/build_log.h
threadcast_build_spy_so_CFLAGS = -std=c11 $(WARNINGS) -fPIC -fvisibility=hidden
threadcast_build_spy_so_LDADD = -ldl
threadcast_build_spy_so_LINK = $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,defs -o $@

pkglibexec_PROGRAMS += threadcast-workload
threadcast_workload_SOURCES = advisor/workload.c advisor/workload.h
threadcast_workload_CFLAGS = -std=c11 $(WARNINGS)
threadcast_workload_LDFLAGS =
threadcast_workload_LDADD = -ldl

pkglibexec_PROGRAMS += threadcast-shifter.so
threadcast_shifter_so_SOURCES = spy/shifter.c spy/shifter.h
threadcast_shifter_so_CFLAGS = -std=c11 $(WARNINGS) -fPIC -fvisibility=hidden
threadcast_shifter_so_LDADD = -ldl
threadcast_shifter_so_LINK = $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,defs -o $@

if HAVE_OPENMP
pkglibexec_PROGRAMS += threadcast-probe
endif
threadcast_probe_SOURCES = lib/machine/probe.c lib/machine/probe.h lib/machine/probe_contention.c
threadcast_probe_CFLAGS = -std=c11 $(WARNINGS) $(OPENMP_CFLAGS)
threadcast_probe_LDFLAGS = -pthread
threadcast_probe_LDADD = -ldl -lm

if HAVE_LIBCLANG
pkglibexec_PROGRAMS += threadcast-parse-c
endif
threadcast_parse_c_SOURCES = \
	lib/source/c/helper/atomics.c \
	lib/source/c/helper/calls.c \
	lib/source/c/helper/containers.c \
	lib/source/c/helper/declarations.c \
	lib/source/c/helper/expressions.c \
	lib/source/c/helper/files.c \
	lib/source/c/helper/library.c \
	lib/source/c/helper/lowering.h \
	lib/source/c/helper/main.c \
	lib/source/c/helper/nodes.c \
	lib/source/c/helper/pragmas.c \
	lib/source/c/helper/routines.c \
	lib/source/c/helper/statements.c \
	lib/source/c/helper/symbols.c \
	lib/source/c/helper/syntax.c \
	lib/source/c/helper/translation.c \
	lib/source/c/helper/types.c \
	lib/source/c/helper/unions.c
threadcast_parse_c_CPPFLAGS = $(AM_CPPFLAGS) $(CLANG_CFLAGS)
threadcast_parse_c_LDADD = libsource.a libbase.a $(GLIB_LIBS) $(CLANG_LIBS) -lm

# The Valgrind tool has no C library, so it takes none of the flags that might need one.
if HAVE_VALGRIND
pkglibexec_PROGRAMS += threadcast-amd64-linux vgpreload_threadcast-amd64-linux.so
nodist_pkglibexec_SCRIPTS = vgpreload_core-amd64-linux.so
endif
TOOL_CFLAGS = -std=gnu11 $(WARNINGS) $(VALGRIND_CFLAGS) -fno-builtin -fno-strict-aliasing \
	-fno-stack-protector -U_FORTIFY_SOURCE -DVGA_amd64 -DVGO_linux -DVGP_amd64_linux \
	-DVGPV_amd64_linux_vanilla -DVALGRIND_RELEASE=$(VALGRIND_RELEASE)

# The program's static data must end below the tool, and the core's code works only below 2 GB.
TOOL_ADDRESS = 0x7c000000

threadcast_amd64_linux_SOURCES = \
	valgrind/tool/access.c \
	valgrind/tool/access.h \
	valgrind/tool/backlog.c \
	valgrind/tool/backlog.h \
	valgrind/tool/base.h \
	valgrind/tool/calls.c \
	valgrind/tool/calls.h \
	valgrind/tool/clock.c \
	valgrind/tool/clock.h \
	valgrind/tool/context.c \
	valgrind/tool/context.h \
	valgrind/tool/core_changes.c \
	valgrind/tool/core_changes.h \
	valgrind/tool/coverage.c \
	valgrind/tool/coverage.h \
	valgrind/tool/exchange.c \
	valgrind/tool/exchange.h \
	valgrind/tool/finding.c \
	valgrind/tool/finding.h \
	valgrind/tool/heap.c \
	valgrind/tool/heap.h \
	valgrind/tool/hint.c \
	valgrind/tool/hint.h \
	valgrind/tool/history.c \
	valgrind/tool/history.h \
	valgrind/tool/instance.c \
	valgrind/tool/instance.h \
	valgrind/tool/instrument.c \
	valgrind/tool/instrument.h \
	valgrind/tool/kernel.c \
	valgrind/tool/kernel.h \
	valgrind/tool/kernel_state.c \
	valgrind/tool/kernel_state.h \
	valgrind/tool/log.c \
	valgrind/tool/log.h \
	valgrind/tool/main.c \
	valgrind/tool/mappings.c \
	valgrind/tool/mappings.h \
	valgrind/tool/memory.c \
	valgrind/tool/memory.h \
	valgrind/tool/neighbours.c \
	valgrind/tool/paths.c \
	valgrind/tool/neighbours.h \
	valgrind/tool/paths.h \
	valgrind/tool/pointers.c \
	valgrind/tool/pointers.h \
	valgrind/tool/region.c \
	valgrind/tool/region.h \
	valgrind/tool/repeat.c \
	valgrind/tool/repeat.h \
	valgrind/tool/replay.c \
	valgrind/tool/replay.h \
	valgrind/tool/segment.c \
	valgrind/tool/segment.h \
	valgrind/tool/set.c \
	valgrind/tool/set.h \
	valgrind/tool/shadow.c \
	valgrind/tool/shadow.h \
	valgrind/tool/shortcut.c \
	valgrind/tool/shortcut.h \
	valgrind/tool/site.c \
	valgrind/tool/site.h \
	valgrind/tool/startup.c \
	valgrind/tool/startup.h \
	valgrind/tool/state.c \
	valgrind/tool/state.h \
	valgrind/tool/stretches.c \
	valgrind/tool/stretches.h \
	valgrind/tool/summary.c \
	valgrind/tool/summary.h \
	valgrind/tool/table.c \
	valgrind/tool/table.h \
	valgrind/tool/trace.c \
	valgrind/tool/trace.h \
	valgrind/tool/transition.h \
	valgrind/tool/warming.c \
	valgrind/tool/warming.h \
	valgrind/tool/watch.c \
	valgrind/tool/watch.h
threadcast_amd64_linux_CFLAGS = $(TOOL_CFLAGS) -fno-pie
threadcast_amd64_linux_LDADD = $(VALGRIND_LIBS) -lgcc-sup-amd64-linux
threadcast_amd64_linux_LINK = $(CC) -static -no-pie -nodefaultlibs -nostartfiles -u _start \
	-Wl,-Ttext-segment=$(TOOL_ADDRESS),--wrap=vgModuleLocal_read_debuginfo_dwarf3 \
	-Wl,--wrap=vgPlain_open \
	-Wl,--wrap=vgPlain_getenv,--wrap=vgPlain_fcntl,--wrap=vgPlain_am_mmap_anon_fixed_client -o $@

vgpreload_threadcast_amd64_linux_so_SOURCES = valgrind/preload/strings.c
vgpreload_threadcast_amd64_linux_so_CFLAGS = $(TOOL_CFLAGS) -fPIC -fno-tree-vectorize
vgpreload_threadcast_amd64_linux_so_LDADD =
vgpreload_threadcast_amd64_linux_so_DEPENDENCIES = valgrind/preload/exports.map
vgpreload_threadcast_amd64_linux_so_LINK = $(CC) -shared -nodefaultlibs -Wl,-z,interpose,-z,initfirst \
	-Wl,--whole-archive $(VALGRIND_ARCHIVES)/libreplacemalloc_toolpreload-amd64-linux.a \
	-Wl,--no-whole-archive,--version-script=$(srcdir)/valgrind/preload/exports.map -s -o $@

vgpreload_core-amd64-linux.so:
	$(AM_V_GEN)cp $(VALGRIND_PRELOAD) $@

bin_PROGRAMS = threadcast
threadcast_SOURCES = \
	advisor/annotations.c \
	advisor/calibrate.c \
	advisor/collecting.c \
	advisor/collecting.h \
	advisor/command.h \
	advisor/complete.c \
	advisor/complete.h \
	advisor/control.c \
	advisor/dependencies.c \
	advisor/dependencies.h \
	advisor/doctor.c \
	advisor/explain.c \
	advisor/help.c \
	advisor/help.h \
	advisor/installation.c \
	advisor/installation.h \
	advisor/main.c \
	advisor/option_file.c \
	advisor/option_file.h \
	advisor/options.c \
	advisor/options.h \
	advisor/output.c \
	advisor/output.h \
	advisor/parallelize/choose.c \
	advisor/parallelize/choose.h \
	advisor/parallelize/command.c \
	advisor/parallelize/examine.c \
	advisor/parallelize/examine.h \
	advisor/parallelize/job.c \
	advisor/parallelize/job.h \
	advisor/parallelize/prepare.c \
	advisor/parallelize/prepare.h \
	advisor/parallelize/prove.c \
	advisor/parallelize/prove.h \
	advisor/parallelize/tune.c \
	advisor/parallelize/tune.h \
	advisor/patch.c \
	advisor/patch.h \
	advisor/plan.c \
	advisor/plan.h \
	advisor/progress.c \
	advisor/progress.h \
	advisor/question.c \
	advisor/question.h \
	advisor/ranks.c \
	advisor/ranks.h \
	advisor/report.c \
	advisor/spellings.c \
	advisor/spellings.h \
	advisor/suggest.c \
	advisor/suggest.h \
	advisor/suitability.c \
	advisor/survey.c \
	advisor/survey.h \
	advisor/annotation_patch.c \
	advisor/annotation_patch.h \
	advisor/translate.c \
	advisor/translate.h \
	advisor/verify.c \
	advisor/verify.h \
	advisor/what_if.c \
	advisor/what_if.h \
	advisor/workload.h
threadcast_CPPFLAGS = $(AM_CPPFLAGS) -DHELPER_DIRECTORY='"$(pkglibexecdir)"' \
	-DLIBRARY_DIRECTORY='"$(libdir)"' -DINCLUDE_DIRECTORY='"$(includedir)"'

# Where threadcast finds the header before it is installed.
noinst_DATA = include/advisor-annotate.h
include/advisor-annotate.h: $(srcdir)/annotate/advisor-annotate.h
	$(AM_V_GEN)$(MKDIR_P) include && cp -f $(srcdir)/annotate/advisor-annotate.h $@

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = advisor/completion/threadcast

dist_man_MANS = \
	docs/man/threadcast-result.5 docs/man/threadcast.1
picturedir = $(docdir)
dist_picture_DATA = docs/report.png
dist_doc_DATA = \
	README.md NEWS.md docs/advisor.md docs/annotations.md docs/architecture.md \
	docs/builds.md docs/parallelize.md \
	docs/collecting.md docs/dependencies.md docs/diagnoses.md docs/formats.md docs/html.md \
	docs/install.md docs/itt.md docs/model.md docs/mpi.md docs/patch.md docs/reports.md docs/survey.md \
	docs/figures.md docs/json.md docs/verify.md \
	docs/outputs.md docs/tutorial.md

endif !RECORDER_ONLY

# Tests

end_to_end_tests = \
	tests/e2e/advisor.test \
	tests/e2e/assurance.test \
	tests/e2e/behaviour.test \
	tests/e2e/bounds.test \
	tests/e2e/builds.test \
	tests/e2e/c_interface.test \
	tests/e2e/cgroups.test \
	tests/e2e/changes.test \
	tests/e2e/contention.test \
	tests/e2e/control.test \
	tests/e2e/dependencies.test \
	tests/e2e/disk.test \
	tests/e2e/endings.test \
	tests/e2e/formats.test \
	tests/e2e/fortran_interface.test \
	tests/e2e/generated.test \
	tests/e2e/html.test \
	tests/e2e/installed.test \
	tests/e2e/interruption.test \
	tests/e2e/itt.test \
	tests/e2e/launchers.test \
	tests/e2e/layers.test \
	tests/e2e/linking.test \
	tests/e2e/mpi.test \
	tests/e2e/no_data.test \
	tests/e2e/pairing.test \
	tests/e2e/parallelize.test \
	tests/e2e/patch.test tests/e2e/plan.test \
	tests/e2e/predictions.test \
	tests/e2e/progress.test \
	tests/e2e/replay.test \
	tests/e2e/reports.test \
	tests/e2e/sampling.test \
	tests/e2e/sharing.test \
	tests/e2e/starting.test \
	tests/e2e/stored.test \
	tests/e2e/streams.test \
	tests/e2e/survey.test \
	tests/e2e/offers.test \
	tests/e2e/vectors.test \
	tests/e2e/verify.test \
	tests/e2e/trials.test \
	tests/e2e/tutorial.test \
	tests/e2e/unseen.test \
	tests/e2e/usage.test \
	tests/e2e/verdicts.test

TEST_EXTENSIONS = .test
TEST_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export SOURCE_DIR='$(abs_top_srcdir)' BUILD_DIR='$(abs_top_builddir)';

if !RECORDER_ONLY
TESTS = $(end_to_end_tests)
check_PROGRAMS = tests/drivers/replay
tests_drivers_replay_SOURCES = tests/drivers/replay.c
check_PROGRAMS += tests/trials
tests_trials_SOURCES = tests/trials.c
if HAVE_CRITERION
check_PROGRAMS += tests/unit/unit
TESTS += tests/unit/unit
else
check-local:
	@echo 'The unit tests need Criterion; install the package libcriterion-dev and configure again.' >&2
	@exit 1
endif
endif

tests_unit_unit_SOURCES = \
	annotate/archive.c \
	annotate/calls.c \
	annotate/catalog.c \
	annotate/checking.c \
	annotate/clock.c \
	annotate/compact.c \
	annotate/cost.c \
	annotate/frame.c \
	annotate/journal.c \
	annotate/lane.c \
	annotate/lock.c \
	annotate/module.c \
	annotate/pairing.c \
	annotate/preemption.c \
	annotate/probe_pause.c \
	annotate/process.c \
	annotate/recorder.c \
	annotate/repair.c \
	annotate/sites_only.c \
	annotate/task.c \
	tests/unit/binary_code.c \
	tests/unit/binary_file.c \
	tests/unit/binary_loops.c \
	tests/unit/binary_names.c \
	tests/unit/binary_nearby.c \
	tests/unit/binary_notes.c \
	tests/unit/binary_producer.c \
	tests/unit/binary_ranges.c \
	tests/unit/binary_x86_arguments.c \
	tests/unit/c_dump.c \
	tests/unit/c_dump.h \
	tests/unit/depend_merge.c \
	tests/unit/depend_source.c \
	tests/unit/diagnose.c \
	tests/unit/fortran_dump.c \
	tests/unit/fortran_dump.h \
	tests/unit/machine_cgroup.c \
	tests/unit/machine_profile.c \
	tests/unit/model_closed_forms.c \
	tests/unit/model_locks.c \
	tests/unit/model_period.c \
	tests/unit/model_contention.c \
	tests/unit/model_memory.c \
	tests/unit/model_program.c \
	tests/unit/model_properties.c \
	tests/unit/model_slowest.c \
	tests/unit/model_timeline.c \
	tests/unit/plan.c \
	tests/unit/report_html.c \
	tests/unit/report_page.c \
	tests/unit/report_redact.c \
	tests/unit/run_outputs.c \
	tests/unit/run_progress.c \
	tests/unit/source_annotation.c \
	tests/unit/source_c.c \
	tests/unit/source_cxx.c \
	tests/unit/source_diff.c \
	tests/unit/source_file.c \
	tests/unit/source_flow.c \
	tests/unit/source_fortran.c \
	tests/unit/source_lines.c \
	tests/unit/source_loop_advice.c \
	tests/unit/source_loop_form.c \
	tests/unit/source_program.c \
	tests/unit/source_scanner.c \
	tests/unit/survey_samples.c \
	tests/unit/synthetic.c \
	tests/unit/synthetic.h \
	tests/unit/trace_recorder.c \
	tests/unit/verdicts.c \
	tests/unit/verdicts.h
tests_unit_unit_CFLAGS = $(AM_CFLAGS) $(CRITERION_CFLAGS)
tests_unit_unit_LDADD = $(LDADD) $(CRITERION_LIBS) -lpthread

EXTRA_DIST = $(end_to_end_tests) .clang-format .clang-tidy LICENSE autogen.sh quickstart \
	threadcast.pc.in docs/examples tests/bench tests/e2e/advice.sh tests/e2e/common.sh tests/fuzz tests/programs \
	tests/results tests/run
EXTRA_DIST += biome.jsonc lib/report/html/tsconfig.json tests/browser/load_time.js \
	tests/browser/checks.js tests/browser/navigation.js tests/browser/plan.js \
	tests/browser/package-lock.json tests/browser/package.json tests/browser/page.js \
	tests/browser/report.js tests/browser/screenshot.js tests/browser/tsconfig.json
EXTRA_DIST += valgrind/preload/exports.map cmake environment.yml tests/installations tests/layers
CLEANFILES = $(noinst_DATA) vgpreload_core-amd64-linux.so advisor_annotate.mod $(nodist_pkgconfig_DATA) $(nodist_cmake_DATA)

clean-local:
	rm -rf test-cache
