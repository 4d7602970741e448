# Compares each pull request with its base on x64 and arm64, and joins the results in one summary.
# Copy it to .github/workflows/, and replace OWNER with the account that holds hotasm.
name: Benchmark

on: pull_request

permissions:
  contents: read

jobs:
  compare:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      # Ubuntu refuses perf events to users. Without this step hotasm samples with ptrace, at a lower rate.
      - run: sudo sysctl kernel.perf_event_paranoid=2
      - uses: OWNER/hotasm@main
        with:
          benchmark: bench/sum.ts
          fail-if-slower: 5
          summary: false

  summary:
    needs: compare
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: hotasm-*
          path: results
      - run: find results -name summary.md -print0 | sort -z | xargs -0 -r cat >>"$GITHUB_STEP_SUMMARY"
