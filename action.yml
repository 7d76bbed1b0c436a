name: warpsan
description: Check CUDA programs for races and memory bugs, on a runner that has no GPU
inputs:
  run:
    description: Shell commands that check the project. `warpsan` and its `nvcc` are on PATH, also in later steps
    default: ""
  sarif:
    description: The SARIF file that those commands write, or a folder of them. It is uploaded to code scanning
    default: ""
runs:
  using: composite
  steps:
    - id: sources
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        ./dev setup
        key=$(find CMake* emu suppressions /etc/os-release -xtype f -print0 | sort -z | xargs -0 cat | sha256sum)
        echo "key=warpsan-$(uname -m)-${key%% *}" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ~/.local/warpsan
        key: ${{ steps.sources.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/dev" install ~/.local/warpsan
    # Saved at once, since a finding fails the job.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ~/.local/warpsan
        key: ${{ steps.sources.outputs.key }}
    - shell: bash
      run: printf '%s\n' ~/.local/warpsan/bin ~/.local/warpsan/lib/warpsan/bin >>"$GITHUB_PATH"
    - shell: bash
      env:
        COMMANDS: ${{ inputs.run }}
      run: bash -e -o pipefail -c "$COMMANDS"
    - if: ${{ !cancelled() && inputs.sarif != '' }}
      uses: github/codeql-action/upload-sarif@v3
      with:
        sarif_file: ${{ inputs.sarif }}
