#!/usr/bin/env bash
# Usage: bench/features.sh DATA_DIR SECTION...
#
# Measures the joint sampler, the parameters and incomplete tables on two threads, with
# build/bin/primejump. bench/README.md describes the sections.

source "$(dirname "$0")/common.sh"
shipped=$(dirname "$0")/../configs/data
spaces=(decomposable graphical hierarchical)
state='"SE \(.diagnostics.max_se), converged \(.converged)"'

timed() {
  local label=$1
  shift
  command time -o "$work/usage" -f '%e s, %M kB' "$program" "$@" --quiet --threads 2 \
    >"$work/out" 2>"$work/messages" || { cat "$work/messages" >&2; exit 1; }
  echo "$label: $(<"$work/usage")"
}

# cases FILE SHARE writes one row per case, with that share of the values missing at random.
cases() {
  awk -F, -v OFS=, -v share="$2" 'BEGIN { srand(1) }
    NR == 1 { counted = $NF == "count"; NF -= counted; print; next }
    { copies = counted ? $NF : 1; NF -= counted; row = $0
      while (copies-- > 0) { $0 = row; for (i = 1; i <= NF; i++) if (rand() < share) $i = "NA"; print } }' "$1"
}

largest_gap() {
  jq -sr 'map([.edges[] | {key: (.variables | sort | join(",")), value: .probability}] | from_entries)
          | . as [$a, $b] | [$a | keys[] | $a[.] - $b[.] | fabs] | max' "$work/$1/result.json" "$work/$2/result.json"
}

section_joint() {
  local speed='.timing.seconds as $seconds
    | [.edges[] | select(.probability > 0.05 and .probability < 0.95)
       | .probability * (1 - .probability) / (.chain_se * .chain_se) / $seconds] | sort
    | "\(.[length / 2 | floor] // 0 | round) effective draws a second"'
  for file in "$shipped"/{czech,rochdale}.csv "$data/mildew.csv"; do
    for space in "${spaces[@]}"; do
      [[ $file != *rochdale* || $space != hierarchical ]] || continue
      for sampler in auto joint; do
        search $sampler "$file" "$space" "${SECONDS_EACH:-300}" prior.models=uniform search.sampler=$sampler
      done
      report "$(basename "$file") $space, gap $(largest_gap auto joint)" joint "($speed) + \", \" + $state"
    done
  done
}

section_averaging() {
  for file in "$shipped"/{czech,rochdale}.csv "$data/wenchuan.csv"; do
    for space in "${spaces[@]}"; do
      [[ $file == *czech* || $space == decomposable ]] || continue
      local command="$program run $file --quiet --overwrite --out $work/run --set data.missing=drop"
      hyperfine --shell=none --runs 10 --style none --export-json "$work/times" \
        "$command --set search.space=$space"{," --set parameters.draws=0"} 2>/dev/null
      jq -r "\"$(basename "$file") $space: \" + (.results | map(.median) | \"\(.[0]) s against \(.[1]) s\")" "$work/times"
    done
  done
}

section_parameters() {
  search best "$data/nltcs.csv" graphical 20
  local best
  best=$(jq -r '.models[0].generators | map("[" + join(",") + "]") | join("")' "$work/best/result.json")
  timed "fit, NLTCS" fit "$data/nltcs.csv" --model "$best"
  cases "$data/nltcs.csv" 0.05 >"$work/once.csv"
  for _ in {1..5}; do tail -n +2 "$work/once.csv"; done | sed "1i$(head -1 "$work/once.csv")" >"$work/rows.csv"
  timed "predict, $(($(wc -l <"$work/rows.csv") - 1)) rows" predict "$work/best/resolved.yaml" \
    --from "$work/best" --rows "$work/rows.csv" --target x1
}

section_conditional() { timed lecture conditional "$shipped/lecture_simulated.csv"; }

# population TABLE SPACE LEVEL LISTS [KEY=VALUE...]: the first columns are the lists.
population() {
  local unobserved
  unobserved=$(head -1 "$data/$1.csv" | cut -d, -f"1-$4" | sed "s/,/: $3, /g; s/\$/: $3/")
  search run "$data/$1.csv" "$2" "${SECONDS_EACH:-60}" "data.unobserved={$unobserved}" "${@:5}"
  report "$1 $2 ${*:5}" run "(.population | \"\([.lower, .median, .upper]), ESS \(.ess), \") + $state"
}

section_population() {
  for space in "${spaces[@]}"; do
    population kosovo "$space" 0 4
  done
  population kosovo decomposable 0 4 population.all_lists_term=true
  population uk_slavery hierarchical 0 6
  population new_orleans_trafficking hierarchical 0 8
  population scotpwid hierarchical un 4
}

section_gaps() {
  simulate --variables 16 --cases 3000 --degree 3
  cut -d, -f1-16 "$data/adhd.csv" >"$work/adhd.csv"
  for file in "$work"/{simulated/data,adhd}.csv; do
    for space in ${SPACES:-decomposable graphical}; do
      for share in 0 0.05; do
        cases "$file" $share >"$work/cases.csv"
        search run "$work/cases.csv" "$space" "${SECONDS_EACH:-120}" search.tolerance=0.01
        report "$(basename "$file") $space, $share missing" run "$state"
      done
    done
  done
}

section_surveys() {
  for table in wenchuan mushroom; do
    for space in ${SPACES:-decomposable graphical}; do
      search run "$data/$table.csv" "$space" "${SECONDS_EACH:-300}"
      report "$table $space" run "$state"
    done
  done
}

run_sections "$@"
