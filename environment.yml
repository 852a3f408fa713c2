# All that building threadcast needs, for a user without root. See docs/install.md.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - fortran-compiler
  - autoconf
  - automake
  - make
  - pkg-config
  - clangdev
  - elfutils
  - glib
  - jansson
  - libcapstone
  - libhwloc
  - libxml2-devel
  - valgrind
  # Named by the pkg-config files of those.
  - liblzma-devel
  - zlib
