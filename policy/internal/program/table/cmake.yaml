define:
  - &steering CMAKE_* CTEST_* NINJA_* MAKE* CC CXX LD AR CFLAGS CXXFLAGS CPPFLAGS LDFLAGS DESTDIR !CMAKE_BUILD_PARALLEL_LEVEL !CTEST_OUTPUT_ON_FAILURE
  - &jobs -j? --parallel? 1 2 3 4 6 8 10 12 16 24 32

cmake:
  preset: coding
  steeredBy: *steering
  flags:
    switch: [*jobs, -v --verbose --clean-first --fresh --list-presets -h]
    text: -D -G --config --preset --log-level
    code: -S --build
    rewrite: -B
    task...: -t --target
  operands: code
  does: code .
  when:
    # Other settings can name a program or a script.
    - { flag: -D, notValue: 'CMAKE_BUILD_TYPE=\w+|CMAKE_CXX_STANDARD=\d+|\w+(:BOOL)?=(?i:ON|OFF|TRUE|FALSE|0|1)', also: unknown }
    - { flag: --, also: unknown }
  examples:
    cmake -S . -B build -DCMAKE_BUILD_TYPE=Debug: code .; rewrite build
    cmake --build build -j 8: code .; code build
    cmake --build build --target install: code .; code build; task install
    cmake -DCMAKE_C_COMPILER=./x .: undescribed
    cmake -E rm a.txt: undescribed

ctest:
  preset: coding
  style: words
  steeredBy: *steering
  flags:
    switch: >-
      -V -VV -verbose -N -show-only? -Q -quiet -progress -output-on-failure -stop-on-failure -rerun-failed -schedule-random -list-presets
      -j -j[0-9]* -parallel? 1 2 3 4 6 8 10 12 16 24 32
    text: -C -R -E -L -LE -build-config -tests-regex -exclude-regex -label-regex -label-exclude -timeout -repeat -preset
    code: -test-dir
  does: code .
  examples:
    ctest --test-dir build --output-on-failure -R total: code .; code build
    ctest -S run.cmake: undescribed

ninja:
  preset: coding
  steeredBy: *steering
  flags: { switch: -v --verbose --quiet -n all, text: -j -k -l, cd: -C, code: -f }
  operands: task...
  does: code .
  examples:
    ninja -C build -j 8: code build
    ninja install: code .; task install
    ninja -t clean: undescribed
