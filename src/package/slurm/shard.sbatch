#!/usr/bin/env bash
#SBATCH --job-name=meshkiln-shard
#SBATCH --output=meshkiln-%A_%a.log
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --requeue
#
# sbatch --array=1-SHARDS shard.sbatch MESHKILN SHARDS DIR/ SHAPE [PRESET] [FLAG...]
# SHARDS is given, not taken from the array's size, so that one task can be run again alone.
set -euo pipefail

meshkiln=$1 shards=$2 folder=$3
shift 3

# Not every cluster binds a job to its cores, so the thread count is stated.
exec "$meshkiln" "$@" -j "$SLURM_CPUS_ON_NODE" --shard "$SLURM_ARRAY_TASK_ID/$shards" -o "$folder"
