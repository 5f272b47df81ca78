# Fails a change that brings a check back, and shows what changed on the run's page.
name: audit
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      # Set these two variables of the repository to where nova is, and to the commit that you build with.
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.NOVA_REPOSITORY }}
          ref: ${{ vars.NOVA_COMMIT }}
          path: .nova
      - name: Install nova
        run: |
          sudo make -C .nova deps
          sudo make -C .nova -j"$(nproc)" install

      - run: make
      - run: make analysis-evidence
      - run: nova audit diff baseline.tsv build/evidence.tsv --format markdown >> "$GITHUB_STEP_SUMMARY"
      - run: nova audit report build/evidence.tsv --format sarif -o build/nova.sarif
      - uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: build/nova.sarif
      - run: make analysis-check
