#!/usr/bin/env bash
# Usage: ./run [--tiny] [--seconds N] [--out FOLDER] [PART ...]
#
# Tests and times Muslin on this machine's GPU. FOLDER (default: results) gets report.md, and one archive that
# holds the report with all logs. Every run starts with one test for the CPU's bits. If that fails, the run puts
# it through memcheck and stops.
#
#   first-test   Only that test.
#   hanger       The shirt on the shaken hanger, compared bit for bit with the CPU.
#   tests        The quick CUDA tests.
#   benchmarks   Times and stage times, beside those of the CPU on all cores.
#   sanitizer    compute-sanitizer's memcheck and racecheck.
#   pytorch      The Python package beside PyTorch, CuPy and JAX, for those that python3 has.
#   profile      Nsight Compute on the step kernel.
#   calibrate    Measures the constants of ptxrun's speed model, if the pack has that program.
#   long-tests   The long CUDA tests, which need not finish.
#   all          All of these. The default leaves out pytorch, profile and calibrate.
#
#   --seconds N  Ends within so many seconds, from 30 up (default 470). The parts share them, and what did not
#                fit is reported as such.
#   --tiny       Coarse meshes, a few steps and a few tests, as for an emulator.
#
# NVIDIA's tools are looked for on the PATH, and in CUDA_HOME or /usr/local/cuda.
# The status is 0 if all went well, 1 if anything failed or did not finish, and 2 if nothing could start.
set -euo pipefail
pack=$(dirname "$(realpath "$0")")

die() {
  echo "run: $*" >&2
  exit 2
}

# Parts run in this order. Each gets the time that is left in proportion to its weight.
order=(hanger tests benchmarks sanitizer pytorch profile calibrate long-tests)
declare -A weights=([hanger]=3 [tests]=5 [benchmarks]=12 [sanitizer]=4 [pytorch]=4 [profile]=3 [calibrate]=2
  [long-tests]=1)

tiny=false budget=470 out=results named=()
while (($#)); do
  case $1 in
    --tiny) tiny=true ;;
    --seconds) budget=${2:-} && shift ;;
    --out) out=${2:-} && shift ;;
    -h | --help) awk 'NR > 1 && !/^#/ { exit } NR > 1 { print substr($0, 3) }' "$0" && exit ;;
    -*) die "unknown option $1 (see --help)" ;;
    *)
      [[ $1 != *" "* && " first-test ${order[*]} all " == *" $1 "* ]] || die "unknown part $1 (see --help)"
      named+=("$1")
      ;;
  esac
  (($# == 0)) || shift
done
if [[ ! $budget =~ ^[1-9][0-9]{1,5}$ ]] || ((budget < 30)); then die "--seconds needs a whole number from 30 up"; fi
[[ -n $out ]] || die "--out needs a folder"
[[ -x $pack/bin/muslin_gpu_timing ]] || die "this script runs from the pack that tools/scripts/pack-gpu makes"

wanted=" ${named[*]:-hanger tests benchmarks sanitizer long-tests} "
parts=() weight_left=0
for part in "${order[@]}"; do
  [[ $wanted == *" $part "* || $wanted == *" all "* ]] || continue
  parts+=("$part")
  weight_left=$((weight_left + weights[$part]))
done

export PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
callers_library_path=${LD_LIBRARY_PATH:-}
export LD_LIBRARY_PATH=$pack/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}:$pack/lib/cuda
mkdir -p "$out" || die "cannot make the folder $out"
report=$(realpath "$out")/report.md
: >"$report" || die "cannot write $report"
# Runs of other parts into the same folder keep their archives.
name=$(IFS=- && echo "results${named[*]:+-${named[*]}}")
archive=$(realpath "$out")/$name.tar.gz
scratch=$(mktemp -d)
logs=$scratch/$name
mkdir "$logs"

status=0 checks=()
# The last seconds are kept for ending a program and for the archive.
end=$((budget - 6))
part_end=$end

# Usage: within SECONDS COMMAND ...
# Ends the command by then, or sooner if the part's time ends. The status is then 124 or 137.
within() {
  local left=$((part_end - SECONDS))
  local limit=$(($1 < left ? $1 : left))
  ((limit > 0)) || return 124
  timeout --kill-after 2 "$limit" "${@:2}" </dev/null
}

# Usage: time_for_one_of COUNT
# Prints the seconds that one of the part's COUNT remaining jobs may take.
time_for_one_of() {
  local seconds=$(((part_end - SECONDS) / $1))
  echo $((seconds > 0 ? seconds : 1))
}

ran_out_of_time() { (($1 == 124 || $1 == 137)); }
say() { printf '%s\n' "$@" | tee -a "$report"; }

# Usage: record CHECK RESULT
record() {
  checks+=("| $1 | $2 |")
  echo "$1: $2" >&2
}

# Usage: record_failure CHECK STATUS LOG
record_failure() {
  status=1
  if ran_out_of_time "$2"; then record "$1" "**out of time**: see $3"; else record "$1" "**failed**: see $3"; fi
}

write_archive() { tar --create --gzip --file "$archive" --directory "$scratch" "$name"; }

finish() {
  ((${#checks[@]} == 0)) || say "" "| Check | Result |" "|---|---|" "${checks[@]}"
  say "" "The run took $SECONDS s of the $budget s allowed."
  cp "$report" "$logs"
  write_archive
  # The archive stays small enough to be fetched from any machine. The profiles' text is in the logs too.
  if (($(stat --format %s "$archive") > 15 << 20)) && compgen -G "$logs/*.ncu-rep" >/dev/null; then
    mv "$logs"/*.ncu-rep "$out"
    write_archive
    echo "Nsight Compute's files were too large for the archive, and lie beside it." >&2
  fi
  rm -rf "$scratch"
  echo "The results are in $archive" >&2
}
trap finish EXIT

# shellcheck source=bench/gpu/parts.sh
source "$pack/parts.sh"

! command -v nvidia-smi >/dev/null || within 10 nvidia-smi >"$logs/nvidia-smi.log" 2>&1 || true
# A pack without machine code for this GPU is compiled by the driver here, once.
if ! device=$(within 90 "$pack/bin/muslin_gpu_timing" device 2>"$logs/device.log"); then
  say "**The CUDA backend did not start.** $(<"$logs/device.log")"
  exit 2
fi
emulated=false
[[ $device != *emulation* ]] || emulated=true
processor=$(sed -n '/^model name/ { s/.*: //p; q }' /proc/cpuinfo)

say "## $device" "" "Muslin $(<"$pack/version"), $(date +%F). The CPU is ${processor:-$(uname -m)}; cores: $(nproc)."
say "$(<"$pack/garments/about.txt")"
! $emulated || say "" "**These are times of an emulation on the CPU. They say nothing about a GPU.**"
! $tiny || say "" "**This is the tiny mode, which only shows that the programs work. All but its hanger are coarse, generated shirts.**"

first_test || exit 1
for part in "${parts[@]}"; do
  part_end=$((SECONDS + (end - SECONDS) * weights[$part] / weight_left))
  weight_left=$((weight_left - weights[$part]))
  "part_${part//-/_}"
done
((status == 0))
