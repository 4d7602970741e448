#!/usr/bin/env bash
# The Compare step of action.yml. It exits as hotasm compare does, after it has written the summary.
set -euo pipefail

refuse() {
  echo "hotasm: $1" >&2
  exit 2
}

[[ -n $INPUT_BENCHMARK ]] || refuse 'Give the action a benchmark input.'
[[ $INPUT_BASE =~ [^0] ]] || refuse 'This event has no base commit. Give the action a base input.'

repository=(git -C "$(dirname -- "$INPUT_BENCHMARK")")
base=$INPUT_BASE
if ! "${repository[@]}" rev-parse --quiet --verify --end-of-options "$base^{commit}" >/dev/null; then
  # A depth would make a full clone shallow for the steps that follow.
  depth=()
  [[ $("${repository[@]}" rev-parse --is-shallow-repository) == false ]] || depth=(--depth=1)
  "${repository[@]}" fetch --quiet --no-tags "${depth[@]}" --end-of-options origin "$base" ||
    refuse 'Could not fetch the base. Check its name, or give actions/checkout fetch-depth: 0.'
  base=$("${repository[@]}" rev-parse 'FETCH_HEAD^{commit}')
fi

folder=$(mktemp -d "$RUNNER_TEMP/hotasm-XXXXXX")
echo "folder=$folder" >>"$GITHUB_OUTPUT"

arguments=("--base=git:$base" "--save=$folder/profile" --format=markdown "--out=$folder/comment.md")
[[ -z $INPUT_FAIL_IF_SLOWER ]] || arguments+=("--fail-if-slower=$INPUT_FAIL_IF_SLOWER")
[[ -z $INPUT_FILTER ]] || arguments+=("--filter=$INPUT_FILTER")
[[ -z $INPUT_SETUP ]] || arguments+=("--setup=$INPUT_SETUP")
margin=()
while read -r argument; do
  [[ -n $argument ]] || continue
  [[ ${arguments[-1]} != --margin ]] || margin=("--margin=$argument")
  [[ $argument != --margin=* ]] || margin=("$argument")
  arguments+=("$argument")
done <<<"$INPUT_ARGUMENTS"

status=0
node "$HOTASM_CLI" compare "$(realpath -sm --relative-to=. -- "$INPUT_BENCHMARK")" "${arguments[@]}" || status=$?

{
  printf '## %s\n\n' "${INPUT_NAME//[^[:alnum:] .-]/ }"
  if [[ -f $folder/comment.md ]]; then
    cat "$folder/comment.md"
    rm "$folder/comment.md"
  else
    echo "The comparison ended with exit code $status before it had a result. The job's log says why."
  fi
  echo
} >"$folder/summary.md"
[[ $INPUT_SUMMARY == false ]] || cat "$folder/summary.md" >>"$GITHUB_STEP_SUMMARY"

if [[ -f $folder/profile-new.hotasm ]]; then
  for ending in html json; do
    node "$HOTASM_CLI" diff "$folder"/profile-{base,new}.hotasm "${margin[@]}" --out "$folder/comparison.$ending"
  done
  node -e '
    const { pairs } = JSON.parse(require("fs").readFileSync(0, "utf8"));
    const worst = ["slower", "unsure", "faster", "same"].find((it) => pairs.some(({ verdict }) => verdict === it));
    console.log("verdict=" + (worst ?? ""));
  ' <"$folder/comparison.json" >>"$GITHUB_OUTPUT"
fi
exit "$status"
