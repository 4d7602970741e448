name: hotasm
description: Compare a benchmark on a pull request with its base, and show which instructions changed and what they cost.

inputs:
  benchmark:
    description: The benchmark's file, from the root of the workspace.
    required: true
  base:
    description: The commit, branch or tag to compare with. It is fetched if the checkout lacks it.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  fail-if-slower:
    description: Fail when a slowdown of more than this percentage is established.
    default: ""
  filter:
    description: A glob that chooses the cases.
    default: ""
  setup:
    description: A shell command that readies the checkout of the base. By default its npm packages are installed.
    default: ""
  arguments:
    description: Further arguments for hotasm compare, one on each line.
    default: ""
  name:
    description: The name of the artifact, which also heads the summary. It must be unique in the workflow run.
    default: hotasm-${{ runner.arch }}
  summary:
    description: Set to false where a later job joins several results in one summary.
    default: "true"

outputs:
  verdict:
    description: The worst verdict among the cases, in the order slower, unsure, faster, same.
    value: ${{ steps.compare.outputs.verdict }}
  folder:
    description: The folder that holds summary.md, comparison.html, comparison.json and both sides' profiles.
    value: ${{ steps.compare.outputs.folder }}

runs:
  using: composite
  steps:
    - name: Build hotasm
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --no-audit --no-fund

    # Inputs reach the script as variables. Written into its source, a branch name could run commands.
    - name: Compare
      id: compare
      shell: bash
      env:
        HOTASM_CLI: ${{ github.action_path }}/dist/cli.js
        INPUT_BENCHMARK: ${{ inputs.benchmark }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_IF_SLOWER: ${{ inputs.fail-if-slower }}
        INPUT_FILTER: ${{ inputs.filter }}
        INPUT_SETUP: ${{ inputs.setup }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_SUMMARY: ${{ inputs.summary }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"

    - name: Keep the profiles
      if: ${{ !cancelled() && steps.compare.outputs.folder != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.compare.outputs.folder }}
