name: feedzone
description: >-
  Syncs an athlete's Intervals.icu data into this repository, or does what the workflow's event
  asks. Pass INTERVALS_KEY and the other settings as `env`. It needs no checkout.
branding:
  icon: activity
  color: orange

inputs:
  token:
    description: Reads and writes the repository, unless GITHUB_TOKEN is given in `env`.
    default: ${{ github.token }}
  build:
    description: >-
      Where to build feedzone if no program is at hand: `here`, or `later`, which only sets the
      output `needs-build` for a job on a larger runner.
    default: here

outputs:
  needs-build:
    description: "`true` if nothing was done, and a later job must run the action again."
    value: ${{ steps.program.outputs.needs-build }}

runs:
  using: composite
  steps:
    - name: Find the program
      id: program
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        ACTION_TOKEN: ${{ inputs.token }}
        BUILD: ${{ inputs.build }}
      run: bash "$GITHUB_ACTION_PATH/infra/action/find-program"

    - name: Run feedzone
      if: steps.program.outputs.folder
      shell: bash
      env:
        DEFAULT_TOKEN: ${{ inputs.token }}
        FOLDER: ${{ steps.program.outputs.folder }}
      run: GITHUB_TOKEN="${GITHUB_TOKEN:-$DEFAULT_TOKEN}" "$FOLDER/feedzone" dispatch
