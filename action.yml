name: dualring check
description: Runs dualring's inner ring on a change and annotates what the change broke.
inputs:
  repository:
    description: The OWNER/REPOSITORY whose releases hold dualring. By default, this action's own.
    default: ""
  version:
    description: The release to run.
    default: latest
  base:
    description: What the change is measured from. Check out with `fetch-depth 0`, so that it is there.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
runs:
  using: composite
  steps:
    - name: Install dualring
      shell: bash
      env:
        REPOSITORY: ${{ inputs.repository || github.action_repository }}
        VERSION: ${{ inputs.version }}
      run: |
        export DUALRING_BIN_DIR="$RUNNER_TEMP/dualring"
        export DUALRING_RELEASES="${DUALRING_RELEASES:-$GITHUB_SERVER_URL/$REPOSITORY/releases}"
        PATH="$DUALRING_BIN_DIR:$PATH" sh "$GITHUB_ACTION_PATH/scripts/install.sh" "$REPOSITORY" "$VERSION"
        echo "$DUALRING_BIN_DIR" >> "$GITHUB_PATH"
    - name: Check the change
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        # The first push of a branch has no commit before it.
        if [[ $BASE =~ ^0*$ ]]; then BASE="origin/$DEFAULT_BRANCH"; fi
        dualring check --base="$BASE" --format github
