# shellcheck shell=bash disable=SC2034,SC2154
# The parts of a run of the GPU pack. run.sh sources this, and has the variables and helpers that it uses.

test_programs=(memory_tests worlds_tests springs_tests solver_tests)
same_bits='QuickCuda/SmallGrid.GivesTheBitsOfTheCpu'

# Usage: run_tests TITLE SECONDS PROGRAM FILTER [WRAPPER ...]
# Returns 1 for a failure, and 124 for tests that did not finish.
run_tests() {
  local title="$1, \`$3\`" program=$pack/bin/$3 log=${1// /-}-$3.log code=0 listed passed
  listed=$("$program" --gtest_filter="$4" --gtest_list_tests | grep -c '^  ' || true)
  ((listed > 0)) || [[ $1 != "long tests" ]] || return 0
  within "$2" "${@:5}" "$program" --gtest_filter="$4" >"$logs/$log" 2>&1 || code=$?
  passed=$(grep -c '^\[       OK \]' "$logs/$log" || true)
  # A test that finds no device skips itself, so a status of 0 is not enough.
  if ((code == 0 && passed == listed && listed > 0)); then
    record "$title" "passed, $passed of $listed"
  elif ran_out_of_time $code && ! grep -qE '^\[  (FAILED  |SKIPPED )\]|^=+ (Error|Invalid)' "$logs/$log"; then
    record "$title" "out of time, after $passed of $listed"
    return 124
  else
    record "$title" "**failed**, with $passed of $listed passed: see $log"
    return 1
  fi
}

# Usage: can_use TOOL CHECK
# Records why not, if one of NVIDIA's tools cannot be used here.
can_use() {
  if $emulated; then
    record "$2" "not run: it needs a real GPU"
  elif ! command -v "$1" >/dev/null; then
    record "$2" "**not run**: $1 is not in the toolkit or on the PATH"
    status=1
  else
    return 0
  fi
  return 1
}

# Usage: sanitize TOOL SECONDS PROGRAM FILTER
sanitize() {
  can_use compute-sanitizer "$1, \`$3\`" || return 0
  run_tests "$@" compute-sanitizer --tool "$1" --error-exitcode 1 || status=1
}

first_test() {
  run_tests "first test" 20 solver_tests "$same_bits/vbd" && return
  sanitize memcheck 120 solver_tests "$same_bits/vbd"
  say "" "**The first test did not pass, so nothing else was run.**"
  return 1
}

# Usage: garment_option NAME
# Prints the programs' option for one of the pack's garments. It is empty for a generated shirt.
garment_option() {
  local file=$pack/garments/$1.snapshot
  [[ -e $file ]] || file=""
  echo "garment=$file"
}

# Usage: time_scene NAME SECONDS SCENE [OPTION ...]
# The program aims for so many seconds. It can stop only between steps, so it is given twice as many.
time_scene() {
  local log=timing-$1.log code=0 options=("seconds=$2" "threads=$(nproc)")
  ! $tiny || options+=(tiny=1)
  echo "Timing $1" >&2
  within $((2 * $2 + 2)) "$pack/bin/muslin_gpu_timing" "${@:3}" "${options[@]}" >"$logs/$log" 2>&1 || code=$?
  cat "$logs/$log" >>"$scratch/rows"
  ((code == 0)) || record_failure "timing $1" $code "$log"
}

# Usage: say_times TITLE
say_times() {
  "$pack/bin/muslin_gpu_timing" headings | cat - "$scratch/rows" >"$scratch/tables"
  rm "$scratch/rows"
  say "" "### $1" "" "$(sed -n 's/^times //p' "$scratch/tables")"
  say "" "Microseconds in each stage for 1/600 s, of one world:" "" "$(sed -n 's/^stages //p' "$scratch/tables")"
}

part_hanger() {
  local seconds=$(($(time_for_one_of 1) * 2 / 5))
  time_scene hanger-vbd $seconds hanger solver=vbd "$(garment_option small)"
  time_scene hanger-pd $seconds hanger solver=pd "$(garment_option small)"
  if grep -q 'cut short' "$scratch/rows"; then record_failure "the whole hanger job" 124 "its rows"; fi
  say_times "The shaken hanger"
}

part_tests() {
  local program left=${#test_programs[@]}
  if $tiny; then
    run_tests "tiny tests" "$(time_for_one_of 2)" solver_tests "$same_bits/*" || status=1
    run_tests "tiny tests" "$(time_for_one_of 1)" worlds_tests 'QuickCuda/CallersStream.*' || status=1
    return
  fi
  for program in "${test_programs[@]}"; do
    run_tests "quick tests" "$(time_for_one_of "$left")" "$program" 'QuickCuda/*' || status=1
    left=$((left - 1))
  done
}

part_benchmarks() {
  local sizes=(1 4 16 64 256 1024 4096) resets=(1 64) reset_size=256 small large solver count left
  small=$(garment_option small) large=$(garment_option large)
  if $tiny; then sizes=(1 4) resets=(2) reset_size=4 small=garment= large=garment=; fi
  left=$((6 + ${#sizes[@]} + ${#resets[@]}))

  # One job's time is kept in hand, for those that overrun.
  benchmark() {
    time_scene "$1" "$(time_for_one_of $((left + 1)))" "${@:2}"
    left=$((left - 1))
  }
  for solver in vbd pd; do benchmark "shirt-$solver" shirt "solver=$solver" "$small"; done
  for solver in vbd pd; do benchmark "large-$solver" large "solver=$solver" "$large"; done
  for solver in vbd pd; do benchmark "fold-$solver" fold "solver=$solver"; done
  for count in "${sizes[@]}"; do benchmark "batch-$count" batch "worlds=$count"; done
  for count in "${resets[@]}"; do benchmark "resets-$count" batch "worlds=$reset_size" "resets=$count"; done
  say_times Benchmarks
}

part_sanitizer() {
  sanitize memcheck "$(time_for_one_of 4)" solver_tests "$same_bits/*"
  sanitize memcheck "$(time_for_one_of 3)" worlds_tests 'QuickCuda/Batches.*/vbd'
  sanitize racecheck "$(time_for_one_of 2)" solver_tests "$same_bits/*"
  sanitize racecheck "$(time_for_one_of 1)" worlds_tests 'QuickCuda/Batches.*/vbd'
}

# Python gets the library as it is installed, and nothing of the pack's on its library path.
part_pytorch() {
  local group log code check result left=5
  local python=(env -u MUSLIN_LIBRARY "LD_LIBRARY_PATH=$callers_library_path" "PYTHONPATH=$pack/python${PYTHONPATH:+:$PYTHONPATH}")
  # An emulator cannot replace the CUDA runtime inside that library.
  ! $emulated || python+=("MUSLIN_LIBRARY=$pack/lib/libmuslin.so.0")
  if ! command -v python3 >/dev/null; then
    record "Python" "not run: there is no python3"
    return
  fi
  for group in numpy torch torch-after-muslin cupy jax; do
    log=python-$group.log code=0
    within "$(time_for_one_of $(((left + 1) / 2)))" "${python[@]}" python3 -u "$pack/frameworks.py" $group \
      >"$logs/$log" 2>&1 || code=$?
    left=$((left - 1))
    while IFS=$'\t' read -r _ check result; do record "$check" "$result"; done < <(grep $'^check\t' "$logs/$log")
    ((code == 0)) || record_failure "Python, $group" $code "$log"
  done
}

# Usage: profile NAME SECONDS WORLDS [OPTION OF THE SNAPSHOT ...]
# The third step is profiled, since the first allocates and searches. The card's clocks are left alone.
profile() {
  local log=profile-$1.log probe=$pack/bin/muslin_gpu_probe snapshot=$scratch/$1.snapshot code=0
  can_use ncu "Nsight Compute, $1" || return 0
  {
    within "$2" "$probe" save "$snapshot" solver=vbd "${@:4}" &&
      within "$2" ncu --clock-control none --set full --kernel-name regex:step_kernel --launch-skip 2 \
        --launch-count 1 --export "$logs/profile-$1" "$probe" step "$snapshot" call=step steps=3 "worlds=$3" &&
      within "$2" ncu --import "$logs/profile-$1.ncu-rep" --page details
  } >"$logs/$log" 2>&1 || code=$?
  if ((code == 0)); then record "Nsight Compute, $1" "see $log"; else record_failure "Nsight Compute, $1" $code "$log"; fi
}

part_profile() {
  profile shirt "$(time_for_one_of 3)" 1 "$(garment_option small)" seconds=3.95
  profile large "$(time_for_one_of 2)" 1 "$(garment_option large)" cell=0.0045 floor=1 seconds=0.1
  profile batch "$(time_for_one_of 1)" 1024 cell=0.0305 seconds=3.95
}

part_calibrate() {
  local code=0
  if [[ ! -e $pack/calibrate.cu ]]; then
    record "calibration" "not run: the pack has no calibrate.cu"
    return
  fi
  can_use nvcc calibration || return 0
  {
    within "$budget" nvcc -O3 -arch=native "$pack/calibrate.cu" -o "$scratch/calibrate" &&
      within "$budget" "$scratch/calibrate" >"$logs/card.json"
  } >"$logs/calibrate.log" 2>&1 || code=$?
  if ((code == 0)); then record calibration "see card.json"; else record_failure calibration $code calibrate.log; fi
}

part_long_tests() {
  local program left=${#test_programs[@]}
  if $tiny; then
    record "long tests" "not run in the tiny mode"
    return
  fi
  # The solver's tests are most of them, so they come last and get all that is left.
  for program in "${test_programs[@]}"; do
    run_tests "long tests" "$(time_for_one_of "$left")" "$program" 'FullCuda/*' || (($? == 124)) || status=1
    left=$((left - 1))
  done
}
