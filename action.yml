name: curveproof
description: Check an elliptic-curve library with curveproof, and keep the reports.
branding:
  icon: check-circle
  color: green

inputs:
  args:
    description: >-
      More arguments for `curveproof check`, or for `curveproof merge`. They are split and
      unquoted as by a shell, but nothing in them is expanded.
    default: ""
  working-directory:
    description: Where curveproof.toml is.
    default: .
  shard:
    description: I/N, to run part I of N. The verdict is then left to a job with `merge`.
    default: ""
  merge:
    description: With "true", joins the reports of the shards that have the same `name`.
    default: "false"
  name:
    description: Of the artifact with the reports. Each check of a workflow needs its own.
    default: curveproof
  python:
    description: The interpreter to install with. It must be 3.11 or later.
    default: python3

outputs:
  verdict:
    description: pass, fail or error. A shard has none.
    value: ${{ steps.run.outputs.verdict }}
  reports:
    description: The folder with report.json, report.xml (JUnit), report.md and report.html.
    value: ${{ steps.install.outputs.reports }}

runs:
  using: composite
  steps:
    - id: install
      name: Install curveproof
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/curveproof"
        "$RUNNER_TEMP/curveproof/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        echo "reports=$(mktemp -d "$RUNNER_TEMP/curveproof-reports.XXXXXX")" >> "$GITHUB_OUTPUT"

    - name: Fetch the shards' reports
      if: inputs.merge == 'true'
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ inputs.name }}-shard-*
        path: ${{ steps.install.outputs.reports }}/shards
        merge-multiple: true

    - id: run
      name: Run curveproof
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        SHARD: ${{ inputs.shard }}
        MERGE: ${{ inputs.merge }}
        NAME: ${{ inputs.name }}
        REPORTS: ${{ steps.install.outputs.reports }}
      run: |
        bin=$RUNNER_TEMP/curveproof/bin
        # Through a file, so that an unclosed quotation mark stops the step.
        split='import os, shlex; print(*shlex.split(os.environ["ARGS"]), "", sep="\0", end="")'
        "$bin/python" -c "$split" > "$RUNNER_TEMP/curveproof-args"
        mapfile -d '' args < "$RUNNER_TEMP/curveproof-args"

        if [ -n "$SHARD" ]; then
          report=$REPORTS/shard-${SHARD%%/*}.json
          echo "artifact=$NAME-shard-${SHARD%%/*}" >> "$GITHUB_OUTPUT"
          "$bin/curveproof" check --shard "$SHARD" --json "$report" "${args[@]}" || test -s "$report"
          exit
        fi

        job=(check)
        if [ "$MERGE" = true ]; then job=(merge "$REPORTS"/shards/shard-*.json); fi
        echo "artifact=$NAME" >> "$GITHUB_OUTPUT"
        status=0
        "$bin/curveproof" "${job[@]}" --json "$REPORTS/report.json" --junit "$REPORTS/report.xml" \
          --markdown "$REPORTS/report.md" --html "$REPORTS/report.html" "${args[@]}" || status=$?
        if [ -f "$REPORTS/report.md" ]; then cat "$REPORTS/report.md" >> "$GITHUB_STEP_SUMMARY"; fi
        verdicts=(pass fail)
        echo "verdict=${verdicts[status]:-error}" >> "$GITHUB_OUTPUT"
        exit "$status"

    - name: Keep the reports
      if: ${{ !cancelled() && steps.run.outputs.artifact }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.run.outputs.artifact }}
        path: ${{ steps.install.outputs.reports }}/*.*
        overwrite: true
