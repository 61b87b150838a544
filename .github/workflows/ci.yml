name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint-and-test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # a test builds the earlier releases
          persist-credentials: false
      - run: bash .ci/run

  # In the dev container, as on a Mac. The timings appear on the run's summary page.
  arm:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Start the dev container
        run: |
          docker build --tag keyfit --build-arg USER_ID="$(id -u)" \
            --file .devcontainer/Dockerfile harness/debian
          docker run --detach --init --name keyfit --cap-add SYS_PTRACE \
            --volume "$PWD:/keyfit" --workdir /keyfit keyfit sleep infinity
      - run: docker exec keyfit just test
      - name: Time the implementations
        shell: bash # with pipefail
        run: docker exec keyfit just bench --markdown | tee -a "$GITHUB_STEP_SUMMARY"

  # The checkout is the pull request merged into its base, so the base is its first parent. The
  # report appears on the run's summary page. The job fails if the pull request is slower (exit
  # status 1), and also if it seems so but the runner is too noisy to be sure (2).
  speed:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - name: Compare kf_opens with the base
        shell: bash # with pipefail, so that tee hides no failure
        run: |
          ./run compare "kf_opens@$(git rev-parse --short HEAD^1)" kf_opens \
            --fail-if-slower --seconds 120 --markdown | tee -a "$GITHUB_STEP_SUMMARY"
