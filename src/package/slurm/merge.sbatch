#!/usr/bin/env bash
#SBATCH --job-name=meshkiln-merge
#SBATCH --output=meshkiln-%j.log
#SBATCH --nodes=1
#SBATCH --ntasks=1
#
# sbatch --dependency=afterok:ARRAY merge.sbatch MESHKILN DIR/
set -euo pipefail

meshkiln=$1 folder=$2

"$meshkiln" merge "$folder"
"$meshkiln" verify -j "$SLURM_CPUS_ON_NODE" "$folder"
