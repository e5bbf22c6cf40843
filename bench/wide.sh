#!/usr/bin/env bash
# Usage: bench/wide.sh DATA_DIR SECTION...
#
# Measures the searches of wide tables on two threads, with build/bin/primejump.
# bench/README.md describes the sections.

source "$(dirname "$0")/common.sh"

best='([.models[].fast_log_evidence] | max)'
state='"best \('$best'), edge chain SE \([.edges[].chain_se] | max), SE \([.edges[].probability_se] | max)"
       + ", unverified \(.unverified_probability), oversized \(.diagnostics.oversized_share). \(.verdict)"'

first_reached() {
  echo "[.timing.improvements[] | select(.log_evidence >= $1)][0].seconds // \"never\" | \"best after \(.) s\""
}

section_nltcs14() {
  for seed in {1..10}; do
    search run "$data/nltcs.csv" decomposable 1 "search.seed=$seed" "data.variables=[$(echo x{1..13},) x14]"
    report "seed $seed" run "$(first_reached -121359.9522)"
  done
}

section_nltcs_best() {
  for seed in {1..10}; do
    search run "$data/nltcs.csv" graphical 20 "search.seed=$seed"
    report "seed $seed" run "$best as \$best | ($(first_reached -130202.86)) + \", listed \(\$best)\""
  done
}

section_nltcs_agreement() {
  for seed in 1 2; do
    search "$seed" "$data/nltcs.csv" graphical "${SECONDS_EACH:-120}" "search.seed=$seed"
    report "seed $seed" "$seed" "$state"
  done
  jq -sr '[map([.edges[].probability]) | transpose[] | .[0] - .[1] | fabs] | "largest gap \(max)"' \
    "$work"/[12]/result.json
}

section_errors() {
  for table in ${TABLES:-adhd youthdep}; do
    for space in ${SPACES:-decomposable graphical hierarchical}; do
      search run "$data/$table.csv" "$space" "${SECONDS_EACH:-300}" data.missing=drop
      report "$table, $space" run "$state"
    done
  done
}

section_rugged() {
  for table in ${TABLES:-plants audio msweb}; do
    for seconds in ${SECONDS_EACH:-60 600}; do
      search run "$data/$table.csv" decomposable "$seconds"
      report "$table, $seconds s" run "$state"
    done
  done
}

recover() {
  simulate --variables "$1" --cases "$2" --degree 3 --seed 2
  search run "$work/simulated/config.yaml" decomposable "${@:3}"
  jq -r --slurpfile truth "$work/simulated/truth.json" '
    [$truth[0].generators[] | . as $set | .[] as $first | $set[] | select($first < .) | [$first, .]]
    | unique as $true | input | [.edges[] | select(.probability > 0.5) | .variables | sort] as $found
    | "F1 \(2 * ($found - ($found - $true) | length) / ($true + $found | length))"' \
    <(echo null) "$work/run/result.json"
  report "$1 variables, $2 cases" run "$state"
}

section_thousand() { recover 1000 10000 "${SECONDS_EACH:-30}"; }

section_rows() {
  for cases in 10000 100000 1000000; do
    recover 100 "$cases" 300 search.steps=1000000
  done
}

section_false_edges() {
  for table in adhd wenchuan; do
    for space in decomposable graphical; do
      for prior in null '{inclusion_probability: 0.5}'; do
        for seed in {1..10}; do
          simulate --like "$data/$table.csv" --set data.missing=drop --seed "$seed"
          search run "$work/simulated/config.yaml" "$space" 1 "prior.models=$prior"
          jq -c '[.edges[].probability] | [(map(select(. > 0.5)) | length), add]' "$work/run/result.json"
        done | jq -sr --arg name "$table, $space, $prior" \
          '"\($name): \(map(.[0]) | add) edges above 0.5 in all, \(map(.[1]) | add / length) expected in each"'
      done
    done
  done
}

section_conditional() {
  cp "$(dirname "$0")/conditional.yaml" "$work"
  ln -s "$(realpath "$data")" "$work/data"
  "$program" bench "$work/conditional.yaml" --quiet --out "${OUT:-$work/conditional}"
}

run_sections "$@"
