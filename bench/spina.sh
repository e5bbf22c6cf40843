#!/usr/bin/env bash
# Usage: bench/spina.sh DATA_DIR
# The number of children born with spina bifida, from birth certificates (S1), death certificates
# (S2) and medical records (S3), with and without an expert's prior. See docs/incomplete.md.
set -euo pipefail

data=${1:?Give the directory that holds spina.csv}
program=$(dirname "$0")/../build/bin/primejump
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

study=("$data/spina.csv" --quiet
  --set 'data.levels={S1: [un, obs], S2: [un, obs], S3: [un, obs]}'
  --set 'data.unobserved={S1: un, S2: un, S3: un}')
# A log odds ratio from -0.9 to -0.1.
expert=(--set 'prior.statements=[{of: [S2, S3], odds_ratio: [0.4066, 0.9048], probability: 0.9}]')

size() {
  echo "== $1"
  shift
  "$program" "$@" | sed -n '/Population size/,/^$/p'
}

lists=(--set 'data.variables=[S1, S2, S3]')
paper=(fit "${study[@]}" "${lists[@]}" --model '[S1][S2,S3]')
size "The paper's model, flat prior" "${paper[@]}"
size "The paper's model, expert's prior" "${paper[@]}" "${expert[@]}"

search=(run "${study[@]}" --set search.space=hierarchical --out "$out" --overwrite)
size "All hierarchical models, expert's prior" "${search[@]}" "${lists[@]}" "${expert[@]}"
size "All hierarchical models with ethnicity, flat prior" "${search[@]}"
