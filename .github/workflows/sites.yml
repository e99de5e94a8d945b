# Runs the examples of the built-in functions that need no login against the live sites.
name: sites

on:
  schedule:
    # Wednesday afternoon in UTC: daily rankings are out, and no market is closed for the weekend.
    - cron: "17 15 * * 3"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}

jobs:
  live:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Let Chrome's sandbox start
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: pip install --constraint constraints.txt .
      - name: Test the live sites
        env:
          GITHUB_TOKEN: ${{ github.token }}
          WIKIMEDIA_CONTACT: ${{ github.server_url }}/${{ github.repository }}
        run: |
          status=0
          seedb lib test --all --no-login --timeout 90 --junit sites.xml || status=$?
          # Many sites refuse a data centre's address, which says nothing about their functions.
          if [ "$status" -eq 7 ]; then
            echo "::warning::Nothing is broken, but some sites refused the runner"
            exit 0
          fi
          exit "$status"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: sites
          path: sites.xml
