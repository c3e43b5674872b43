define:
  - &build
    switch: -no-restore -no-build -nologo -no-logo -no-incremental -no-dependencies -force -self-contained -no-self-contained -warnaserror -tl? -h
    text: -c -configuration -f -framework -r -runtime -a -arch -os -v -verbosity
  - &foreign { operands: text..., does: foreign-code }
  - &list { flags: { switch: -outdated -deprecated -vulnerable -include-transitive -include-prerelease, text: -format -framework }, does: code . }

dotnet:
  preset: coding
  style: words
  steeredBy: DOTNET_* NUGET_* MSBUILD* MSBuild* CORECLR_* !DOTNET_NOLOGO !DOTNET_CLI_TELEMETRY_OPTOUT !DOTNET_ENVIRONMENT
  flags: { switch: -info -list-sdks -list-runtimes -h }
  # MSBuild reads more arguments from @file, and takes /name:value as a flag.
  when:
    - { word: '@.*|/\w+:.*', also: unknown }
    - { flag: -c -configuration -f -framework -r -runtime -a -arch -os -v -verbosity, notValue: '\w[\w.-]*', also: unknown }
  commands:
    build pack clean: { shared: *build, flags: { rewrite: -o -output }, operands: code, does: code . }
    restore: { shared: *build, flags: { switch: -locked-mode -no-cache -use-lock-file }, operands: code, does: code . }
    test:
      shared: *build
      flags: { switch: -t -list-tests -blame, text: -filter -l -logger -collect, code: -s -settings -project -solution, rewrite: -results-directory }
      operands: code
      does: code .
      when: [{ flag: -l -logger -collect, notValue: '[\w ]+(;verbosity=\w+)?', also: unknown }]
    format:
      groups: whitespace style analyzers
      flags: { switch: -verify-no-changes -no-restore, text: -severity -v -verbosity, text...: -diagnostics -exclude, code...: -include }
      operands: code
      does: code .
    run watch: { shared: *build, flags: { code: -project }, operands: passed..., does: 'code .; task {1}' }
    list: { commands: { package reference: *list } }
    package reference: { commands: { list: *list, add: *foreign } }
    sln: { commands: { list: { does: code . } } }
    tool workload: { commands: { list: { flags: { switch: -g -global -local } }, restore: { does: code . }, install update: *foreign } }
    sdk: { commands: { check: {} } }
    new: { does: unknown, commands: { list: { operands: text }, install: *foreign } }
    nuget: { commands: { push delete: { operands: text..., does: publishes } } }
    add: *foreign
    user-secrets: { operands: text..., does: secrets }
  examples:
    dotnet --info: nothing
    dotnet test --no-build --filter Total -c Release: code .
    dotnet build -p:PreBuildEvent=x: undescribed
    dotnet run --project api: code .; code api; task run
    dotnet add package Left.Pad: foreign-code
