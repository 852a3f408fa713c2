AC_INIT([threadcast], [0.1.0])
AC_CONFIG_SRCDIR([annotate/advisor-annotate.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AS_CASE([$host], [x86_64-*linux*|aarch64-*linux*], [],
        [AC_MSG_ERROR([threadcast runs on Linux, on x86-64 and AArch64])])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_SED

AC_ARG_VAR([FC], [Fortran compiler, for the module advisor_annotate])
AC_ARG_VAR([FCFLAGS], [Fortran compiler flags])
AC_CHECK_PROGS([FC], [gfortran flang ifx])
AS_IF([test -z "$FC"],
      [AC_MSG_WARN([no Fortran compiler, so only the source of the module is installed; for the module install the package gfortran])])
AM_CONDITIONAL([HAVE_FORTRAN], [test -n "$FC"])

AC_ARG_ENABLE([recorder-only],
  [AS_HELP_STRING([--enable-recorder-only],
                  [build only the header, the Fortran stub and the recorder, which need only libc])])
AM_CONDITIONAL([RECORDER_ONLY], [test "$enable_recorder_only" = yes])

dnl TC_REQUIRE(VARIABLE, MODULE, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([TC_REQUIRE], [
  PKG_CHECK_MODULES([$1], [$2], [],
    [AC_MSG_ERROR([$2 is missing; install the package $3 (Debian, Ubuntu) or $4 (Fedora)])])
  ENGINE_CFLAGS="$ENGINE_CFLAGS $$1_CFLAGS"
  ENGINE_LIBS="$ENGINE_LIBS $$1_LIBS"
])
PKG_PROG_PKG_CONFIG
AS_IF([test "$enable_recorder_only" != yes], [
  AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing; install the package pkg-config])])
  TC_REQUIRE([GLIB], [glib-2.0 >= 2.68], [libglib2.0-dev], [glib2-devel])
  TC_REQUIRE([JANSSON], [jansson], [libjansson-dev], [jansson-devel])
  TC_REQUIRE([XML], [libxml-2.0], [libxml2-dev], [libxml2-devel])
  TC_REQUIRE([ELF], [libelf], [libelf-dev], [elfutils-libelf-devel])
  TC_REQUIRE([DWARF], [libdw], [libdw-dev], [elfutils-devel])
  TC_REQUIRE([CAPSTONE], [capstone], [libcapstone-dev], [capstone-devel])
  TC_REQUIRE([HWLOC], [hwloc >= 2.1], [libhwloc-dev], [hwloc-devel])
  AC_CHECK_LIB([stdc++], [__cxa_demangle], [:],
               [AC_MSG_ERROR([libstdc++ is missing; install the package g++ (Debian, Ubuntu) or gcc-c++ (Fedora)])])
])
# Other projects' headers are not ours to warn about.
ENGINE_CFLAGS=`echo "$ENGINE_CFLAGS" | $SED 's/ -I/ -isystem /g'`
AC_SUBST([ENGINE_CFLAGS])
AC_SUBST([ENGINE_LIBS])

AC_OPENMP
AS_IF([test -z "$OPENMP_CFLAGS"],
      [AC_MSG_WARN([the compiler has no OpenMP, so threadcast will not calibrate; with clang, install the package libomp-dev])])
AM_CONDITIONAL([HAVE_OPENMP], [test -n "$OPENMP_CFLAGS"])

AC_ARG_WITH([valgrind], [AS_HELP_STRING([--without-valgrind], [leave out the dependence check])])
have_valgrind=no
AS_IF([test "$with_valgrind" != no && test "$host_cpu" = x86_64 && test "$enable_recorder_only" != yes], [
  PKG_CHECK_MODULES([VALGRIND], [valgrind >= 3.18], [have_valgrind=yes], [:])
  # Fedora and RHEL ship valgrind.pc without what a tool is built from.
  AS_IF([test $have_valgrind = yes], [
    AC_MSG_CHECKING([for Valgrind's tool headers and libraries])
    AS_IF([test ! -f "`$PKG_CONFIG --variable=includedir valgrind`/pub_tool_basics.h" ||
           test ! -f "`$PKG_CONFIG --variable=libdir valgrind`/valgrind/libcoregrind-amd64-linux.a"],
          [have_valgrind=no])
    AC_MSG_RESULT([$have_valgrind])])
  AS_IF([test $have_valgrind = no],
        [AC_MSG_WARN([Valgrind or its tool headers are missing, so there will be no dependence check; install the package valgrind (Debian, Ubuntu) or valgrind-tools-devel (Fedora, RHEL)])])
])
AS_IF([test $have_valgrind = yes], [
  valgrind_prefix=`$PKG_CONFIG --variable=prefix valgrind`
  AC_SUBST([VALGRIND_ARCHIVES], [`$PKG_CONFIG --variable=libdir valgrind`/valgrind])
  AC_SUBST([VALGRIND_RELEASE], [`$PKG_CONFIG --modversion valgrind | $AWK -F. '{ print $1 * 100 + $2 }'`])
  AC_SUBST([VALGRIND_PRELOAD], [$valgrind_prefix/libexec/valgrind/vgpreload_core-amd64-linux.so])
  VALGRIND_CFLAGS=`echo " $VALGRIND_CFLAGS" | $SED 's/ -I/ -isystem /g'`
  AC_DEFINE_UNQUOTED([VALGRIND_LAUNCHER], ["$valgrind_prefix/bin/valgrind"])
])
AM_CONDITIONAL([HAVE_VALGRIND], [test $have_valgrind = yes])

AC_ARG_WITH([libclang],
  [AS_HELP_STRING([--with-libclang=PREFIX], [parse C and C++ with the libclang there, not the newest installed])])
have_libclang=no
AS_IF([test "$with_libclang" != no && test "$enable_recorder_only" != yes], [
  AC_MSG_CHECKING([for libclang 14 or later])
  AS_CASE([$with_libclang], [''|yes],
    [clang_prefixes="$CONDA_PREFIX `ls -d /usr/lib/llvm-* /usr/lib/llvm/* /usr/lib64/llvm* 2>/dev/null | sort -Vr` /usr/local /usr"],
    [clang_prefixes=$with_libclang])
  saved_cppflags=$CPPFLAGS saved_libs=$LIBS
  for clang_prefix in $clang_prefixes; do
    test -f "$clang_prefix/include/clang-c/Index.h" || continue
    # Naming /usr's directories would change the order in which they are searched.
    CLANG_CFLAGS= CLANG_LIBS=-lclang
    AS_IF([test "$clang_prefix" != /usr], [
      clang_libdir=$clang_prefix/lib
      test -f "$clang_libdir/libclang.so" || clang_libdir=$clang_prefix/lib64
      CLANG_CFLAGS="-isystem $clang_prefix/include"
      CLANG_LIBS="-L$clang_libdir -Wl,-rpath,$clang_libdir -lclang"])
    CPPFLAGS="$saved_cppflags $CLANG_CFLAGS" LIBS="$CLANG_LIBS $saved_libs"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <clang-c/Index.h>]],
                                    [[return !clang_createIndex(CXType_Ibm128, 0);]])],
                   [have_libclang=$clang_prefix; break])
  done
  CPPFLAGS=$saved_cppflags LIBS=$saved_libs
  AC_MSG_RESULT([$have_libclang])
  AS_IF([test "$have_libclang" = no],
        [AC_MSG_WARN([libclang is missing, so C and C++ will get no dependence verdicts or patches; install the package libclang-dev (Debian, Ubuntu) or clang-devel (Fedora, RHEL)])])
  # libclang lacks some of gcc's headers, such as quadmath.h.
  AC_DEFINE_UNQUOTED([COMPILER_INCLUDE_DIRECTORY], ["`$CC -print-file-name=include`"])
])
AC_SUBST([CLANG_CFLAGS])
AC_SUBST([CLANG_LIBS])
AM_CONDITIONAL([HAVE_LIBCLANG], [test "$have_libclang" != no])

PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [have_criterion=no])
AM_CONDITIONAL([HAVE_CRITERION], [test $have_criterion = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes], [
  AC_SUBST([SANITIZERS], ['-fsanitize=address,undefined -fno-sanitize-recover=all'])
  # What is loaded into other programs can bring no run-time library with it.
  AC_SUBST([GUEST_SANITIZERS], ['-fsanitize=undefined -fsanitize-undefined-trap-on-error'])
])

AC_CONFIG_FILES([Makefile threadcast-uninstalled.pc])
AC_OUTPUT
