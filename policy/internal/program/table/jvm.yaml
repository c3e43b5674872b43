define:
  - &steering JAVA_* _JAVA_OPTIONS JDK_JAVA_OPTIONS CLASSPATH GRADLE_* ORG_GRADLE_* MAVEN_* MVNW_* M2_HOME

# Both tools take any number of tasks, so the harmless ones whose names are not routine are listed as switches.
gradle ./gradlew:
  preset: coding
  steeredBy: *steering
  flags:
    switch: >-
      -q --quiet -i --info -w --warn -s --stacktrace -S --full-stacktrace -v -h -m --dry-run -t --continuous --continue --offline --parallel --no-parallel
      --daemon --no-daemon --build-cache --no-build-cache --configuration-cache --no-configuration-cache --configure-on-demand --rerun --rerun-tasks
      --refresh-dependencies --fail-fast --profile --no-scan --status --stop --all
      clean dependencyInsight buildEnvironment javaToolchains outgoingVariants detekt jacocoTestReport
    text: -x --exclude-task --tests --console --warning-mode --max-workers --configuration --dependency --group --task
    code: -p --project-dir -b --build-file --include-build
    publishes: --scan
  operands: task...
  does: code .
  when: [{ operand: '(.*:)?properties', also: secrets }]
  examples:
    gradle clean build -x test: code .
    ./gradlew :app:test --tests '*.TotalTest': code .; code gradlew
    ./gradlew test publish: code .; code gradlew; task publish
    gradle properties: code .; secrets
    gradle test --scan: code .; publishes
    gradle -I x.gradle test: undescribed

mvn ./mvnw:
  preset: coding
  style: words
  steeredBy: *steering
  flags:
    switch: >-
      -q -quiet -B -batch-mode -e -errors -o -offline -U -update-snapshots -N -non-recursive -am -also-make -amd -also-make-dependents -ntp
      -no-transfer-progress -fae -fail-at-end -ff -fail-fast -fn -fail-never -V -show-version -v -version -h -help -nsu -no-snapshot-updates -C -strict-checksums -T1C -T2C
      -DskipTests? -DskipITs? -Dmaven.test.skip? -DfailIfNoTests? -Dsurefire.failIfNoSpecifiedTests? -Dtest? -Dit.test? -Dgroups? -DexcludedGroups?
      -Dverbose? -Dincludes? -Dscope? -DtrimStackTrace? -Dstyle.color? -Dcheckstyle.skip? -Djacoco.skip? -Dmaven.javadoc.skip? -Dspotless.check.skip?
      clean dependency:tree dependency:list dependency:resolve dependency:go-offline help:active-profiles help:all-profiles jacoco:report
      spotless:apply versions:display-dependency-updates versions:display-plugin-updates
    text: -pl -projects -rf -resume-from -T -threads
    task: -P -activate-profiles
    code: -f -file
    write: -l -log-file
  operands: task...
  does: code .
  when:
    # A goal names its plugin, which is fetched if the project lacks it.
    - { operand: '.*:.*', notOperand: '[^:]*|(dependency|help|compiler|surefire|failsafe|javadoc|checkstyle|pmd|spotbugs|spotless):[\w-]+', also: foreign-code }
    - { operand: 'help:(effective-.*|system|evaluate)', also: secrets }
    - { operand: 'deploy|release:.*', also: publishes }
  examples:
    mvn -q clean test -Dtest=TotalTest -pl api -am: code .
    ./mvnw -B verify -DskipTests: code .; code mvnw
    mvn dependency:tree: code .
    mvn org.example:tool:1.0:test: code .; foreign-code
    mvn deploy: code .; publishes; task deploy
    mvn test -DargLine=-javaagent:x: undescribed
