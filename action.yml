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

runs:
  using: composite
  steps:
    # This stays first: after a nested action, the two values name that action instead.
    - name: Download the release
      id: release
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/infra/action/download"

    - name: Restore an earlier build
      id: cache
      if: steps.release.outputs.build-key
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.release.outputs.folder }}
        key: ${{ steps.release.outputs.build-key }}

    - name: Build from source
      if: steps.release.outputs.build-key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/infra/action/build"

    # Saved now, so that a sync which fails does not cost a second build.
    - name: Keep the build
      if: steps.release.outputs.build-key && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.release.outputs.folder }}
        key: ${{ steps.release.outputs.build-key }}

    - name: Run feedzone
      shell: bash
      env:
        DEFAULT_TOKEN: ${{ inputs.token }}
        FOLDER: ${{ steps.release.outputs.folder }}
      run: GITHUB_TOKEN="${GITHUB_TOKEN:-$DEFAULT_TOKEN}" "$FOLDER/feedzone" dispatch
