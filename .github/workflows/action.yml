name: action
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  fixtures:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod

      - name: Lint a chart whose rollout stalls
        id: failing
        uses: ./
        continue-on-error: true
        with:
          paths: charts-fixtures/rollout/host-port
          whole: true
          sarif-file: chartguard.sarif
      - name: Check that it failed for its warning
        shell: bash
        env:
          EXIT_CODE: ${{ steps.failing.outputs.exit-code }}
          WARNINGS: ${{ steps.failing.outputs.warnings }}
        run: |
          test "$EXIT_CODE" = 1
          test "$WARNINGS" -ge 1
          grep -q rollout/host-port chartguard.sarif

      - name: Let the warning pass, with fetching on
        uses: ./
        with:
          paths: charts-fixtures/rollout/host-port
          whole: true
          fail-on: error
          fetch: true
