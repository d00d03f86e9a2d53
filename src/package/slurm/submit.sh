#!/usr/bin/env bash
# Builds one folder of chunks as a Slurm job array, then merges and verifies it in a dependent job.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: submit.sh SHARDS DIR [SBATCH_OPTION...] -- SHAPE [PRESET] [FLAG...]
  as in: submit.sh 100 world/ --cpus-per-task=8 --time=30 -- terrain world.json --seed 7

Prints the id of the merge job, which succeeds only if DIR is whole. With --wait among the
options it waits for that job, and ends with its status. With --array=%N, at most N shards run
at once. Set MESHKILN to choose the program.
TEXT
}

refuse() {
  echo "submit.sh: $*" >&2
  usage >&2
  exit 2
}

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  usage
  exit 0
fi
[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || refuse "SHARDS must be a whole number from 1"
[[ ${2:-} == [^-]* ]] || refuse "DIR is missing"
shards=$1
folder=${2%/}/
shift 2

options=()
merge_options=()
tasks=1-$shards
while (($#)) && [[ $1 != -- ]]; do
  case $1 in
    --wait | -W) merge_options+=(--wait) ;;
    # The merge is one job, so --array is for the shards alone.
    -a | --arr | --arra | --array)
      (($# > 1)) || refuse "$1 needs a value"
      tasks=$2
      shift
      ;;
    --arr=* | --arra=* | --array=*) tasks=${1#*=} ;;
    -a*) tasks=${1#-a} ;;
    *) options+=("$1") ;;
  esac
  shift
done
[[ $tasks != %* ]] || tasks=1-$shards$tasks
unset SBATCH_ARRAY_INX
(($# > 1)) || refuse "-- and the shape to build are missing"
shift

# The meshkiln that was installed with this script comes before any other.
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
meshkiln=$(PATH=$here/../../../bin:$PATH command -v "${MESHKILN:-meshkiln}") ||
  refuse "${MESHKILN:-meshkiln} was not found; put it on PATH, or set MESHKILN"
meshkiln=$(realpath "$meshkiln")

# A wrong preset fails once and now, not in every task after the wait in the queue.
"$meshkiln" "$@" -o "$folder" --print-preset >/dev/null </dev/null

# sbatch prints ID or ID;CLUSTER.
array=$(sbatch --parsable "--array=$tasks" "${options[@]}" \
  "$here/shard.sbatch" "$meshkiln" "$shards" "$folder" "$@")
array=${array%%;*}
echo "submit.sh: the shards are job $array" >&2

sbatch --parsable "${options[@]}" "${merge_options[@]}" "--dependency=afterok:$array" --kill-on-invalid-dep=yes \
  "$here/merge.sbatch" "$meshkiln" "$folder"
