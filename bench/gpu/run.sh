#!/usr/bin/env bash
# Usage: ./run [--tiny] [--seconds N] [--out FOLDER]
#
# Runs Muslin's CUDA tests, benchmarks and compute-sanitizer on this machine's GPU, and writes report.md and the
# logs into FOLDER (default: results). It needs the CUDA toolkit, in CUDA_HOME or /usr/local/cuda or on the PATH.
#
#   --seconds N  Ends within so many seconds, from 30 up (default 470). What did not fit is reported as such.
#   --tiny       Coarse meshes, a few steps and a few tests, as for an emulator.
#
# The status is 0 if all went well, 1 if anything failed or did not finish, and 2 if nothing could start. The long
# tests only get the time that is left, and need not finish.
set -euo pipefail
pack=$(dirname "$(realpath "$0")")

die() {
  echo "run: $*" >&2
  exit 2
}

tiny=() budget=470 out=results
while (($#)); do
  case $1 in
    --tiny) tiny=(tiny) ;;
    --seconds) budget=${2:-} && shift ;;
    --out) out=${2:-} && shift ;;
    -h | --help) awk 'NR > 1 && !/^#/ { exit } NR > 1 { print substr($0, 3) }' "$0" && exit ;;
    *) die "unknown option $1 (see --help)" ;;
  esac
  (($# == 0)) || shift
done
if [[ ! $budget =~ ^[1-9][0-9]{1,5}$ ]] || ((budget < 30)); then die "--seconds needs a whole number from 30 up"; fi
[[ -n $out ]] || die "--out needs a folder"
[[ -x $pack/bin/muslin_gpu_timing ]] || die "this script runs from the pack that tools/scripts/pack-gpu makes"

toolkit=${CUDA_HOME:-$(dirname "$(dirname "$(realpath -m "$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)")")")}
export PATH=$PATH:$toolkit/bin
export LD_LIBRARY_PATH=$pack/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}:$toolkit/lib64:$toolkit/lib
mkdir -p "$out"
report=$out/report.md
status=0

# Usage: within SECONDS COMMAND ...
# Ends the command by then, or sooner if the budget ends. The status is then 124 or 137.
within() {
  local left=$((budget - SECONDS - 4))
  local limit=$(($1 < left ? $1 : left))
  ((limit > 0)) || return 124
  timeout --kill-after 2 "$limit" "${@:2}" </dev/null
}

ran_out_of_time() { (($1 == 124 || $1 == 137)); }
percent_of_budget() { echo $((budget * $1 / 100)); }
say() { printf '%s\n' "$@" | tee -a "$report"; }

# Usage: run_tests TITLE SECONDS PROGRAM FILTER [WRAPPER ...]
# Adds a row to `checks`. Returns 1 for a failure, and 124 for tests that did not finish.
checks=()
run_tests() {
  local title=$1 program=$pack/bin/$3 code=0 result=0 listed passed verdict
  local log=${title// /-}-$3.log
  listed=$("$program" --gtest_filter="$4" --gtest_list_tests | grep -c '^  ' || true)
  ((listed > 0)) || [[ $title != "long tests" ]] || return 0
  echo "$title: $3" >&2
  within "$2" "${@:5}" "$program" --gtest_filter="$4" >"$out/$log" 2>&1 || code=$?
  passed=$(grep -c '^\[       OK \]' "$out/$log" || true)
  # A test that finds no device skips itself, so a status of 0 is not enough.
  if ((code == 0 && passed == listed && listed > 0)); then
    verdict=passed
  elif ran_out_of_time $code && ! grep -qE '^\[  (FAILED  |SKIPPED )\]|^=+ (Error|Invalid)' "$out/$log"; then
    verdict="out of time" result=124
  else
    verdict="**failed**: see $log" result=1
  fi
  checks+=("| $title | \`$3\` | $passed of $listed | $verdict |")
  return $result
}

# Usage: benchmark SCENE SOLVER
benchmark() {
  local name=${1##*/} code=0 share
  local log=benchmark-$name-$2.log
  share=$(percent_of_budget 6)
  within $((share * 3 / 2)) "$pack/bin/muslin_gpu_timing" "$1" "$2" "$share" "${tiny[@]}" >"$out/$log" 2>&1 || code=$?
  ((code == 0)) || status=1
  if grep -q '^| ' "$out/$log"; then
    say "$(grep '^| ' "$out/$log")"
  elif ran_out_of_time $code; then
    say "| $name | | $2 | **out of time** | | | | | | |"
  else
    say "| $name | | $2 | **failed**: see $log | | | | | | |"
  fi
}

sanitize() {
  local title="compute-sanitizer $1"
  if $emulated; then
    checks+=("| $title | \`$2\` | | not run: it needs a real GPU |")
  elif ! command -v compute-sanitizer >/dev/null; then
    checks+=("| $title | \`$2\` | | **not run**: it is not in the toolkit or on the PATH |")
    status=1
  else
    run_tests "$title" "$(percent_of_budget 7)" "$2" "$3" compute-sanitizer --tool "$1" --error-exitcode 1 || status=1
  fi
}

# A pack without machine code for this GPU is compiled by the driver here, once.
device=$(within 90 "$pack/bin/muslin_gpu_timing" device) || die "the CUDA backend did not start"
emulated=false
[[ $device != *emulation* ]] || emulated=true
processor=$(sed -n '/^model name/ { s/.*: //p; q }' /proc/cpuinfo)

: >"$report"
say "## $device" "" "Muslin $(<"$pack/version"), $(date +%F). The CPU is ${processor:-$(uname -m)}; cores: $(nproc)." ""
! $emulated || say "**These are times of an emulation on the CPU. They say nothing about a GPU.**" ""
[[ -z ${tiny[*]} ]] || say "**This is the tiny mode, which only shows that the programs work.**" ""

# The benchmarks go first: a later test that has to be ended may leave the GPU busy.
large=large
[[ ! -e $pack/garment.snapshot ]] || large=$pack/garment.snapshot
say "$("$pack/bin/muslin_gpu_timing" heading)"
for scene in shirt fold "$large"; do
  benchmark "$scene" vbd
  benchmark "$scene" pd
done
benchmark batch auto

programs=(memory_tests worlds_tests springs_tests solver_tests)
same_bits='QuickCuda/SmallGrid.GivesTheBitsOfTheCpu/*'
if [[ -n ${tiny[*]} ]]; then
  run_tests "tiny tests" "$(percent_of_budget 10)" solver_tests "$same_bits" || status=1
  run_tests "tiny tests" "$(percent_of_budget 10)" worlds_tests 'QuickCuda/CallersStream.*' || status=1
else
  for program in "${programs[@]}"; do
    run_tests "quick tests" "$(percent_of_budget 8)" "$program" 'QuickCuda/*' || status=1
  done
fi

for tool in memcheck racecheck; do
  sanitize $tool solver_tests "$same_bits"
  sanitize $tool worlds_tests 'QuickCuda/Batches.*/vbd'
done

if [[ -z ${tiny[*]} ]]; then
  for program in "${programs[@]}"; do
    # The solver's tests are most of them, so they come last and get all that is left.
    share=$((budget - SECONDS))
    [[ $program == solver_tests ]] || share=$((share / 4))
    run_tests "long tests" $share "$program" 'FullCuda/*' || (($? == 124)) || status=1
  done
fi

say "" "| Check | Program | Tests passed | Result |" "|---|---|---|---|" "${checks[@]}" ""
say "The run took $SECONDS s of the $budget s allowed."
echo "The report is $report" >&2
exit $status
