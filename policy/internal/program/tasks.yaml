# A task is routine when its name starts or ends with a routine word, and holds no word that never is.
routine: >-
  test tests spec specs e2e unit integration coverage cover cov bench benchmark benchmarks
  lint linter linters vet clippy eslint stylelint ruff mypy pyright tsc types typecheck typechecks typing
  fmt format prettier biome oxlint knip ktlint detekt rubocop rspec tidy spotless check checks verify validate analyze analyse ci precommit
  build compile assemble bundle package jar classes generate gen codegen docs doc javadoc
  jest vitest pytest help tasks dependencies projects properties
never: >-
  deploy deployment deploys redeploy publish release ship push upload sync promote rollout rollback provision apply submit send notify email announce
  prod production staging live remote cloud aws gcp azure k8s kube terraform infra
  install uninstall upgrade bump tag commit login secret secrets token tokens key keys password passwords credentials cert certs env
  clean cleanup clobber delete remove rm drop destroy teardown purge prune reset wipe nuke kill stop down truncate
  migrate migration migrations seed restore backup db database exec eval shell ssh run
