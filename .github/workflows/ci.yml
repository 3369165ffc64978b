name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    env:
      CHROMIUM: /usr/bin/google-chrome # on the runner already; Ubuntu's chromium is a snap
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: bash .ci/run

  # The route of docs/windows-and-vs-code.md, with no bash and no conda.
  student:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, scripts: Scripts }
          - { os: macos-latest, scripts: bin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: pwsh
    env:
      SCRIPTS: ./honest-env/${{ matrix.scripts }}
    steps:
      - uses: actions/checkout@v4
        with:
          path: course
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m venv honest-env
      - run: '& "$env:SCRIPTS/python" -m pip install -c course/pins.txt "./course[test]"'
      - run: '& "$env:SCRIPTS/honest-eval" --no-launch'
      - name: Run every lesson of the student's copy
        run: '& "$env:SCRIPTS/jupyter-execute" (Get-ChildItem honest-evaluation/??_*.ipynb).FullName'
      - name: Test what touches files and folders
        run: >-
          & "$env:SCRIPTS/python" -m pytest course/tests/workspace course/tests/tables
          course/tests/classroom course/tests/test_progress.py
