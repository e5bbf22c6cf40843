# What the benchmark scripts share. They take DATA_DIR SECTION..., and need jq and GNU time.

set -euo pipefail
(($# >= 2)) || { sed -n '2s/^# //p' "$0" >&2; exit 2; }
program=$(dirname "$0")/../build/bin/primejump
data=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# search NAME FILE SPACE SECONDS [KEY=VALUE...] leaves $work/NAME/result.json and $work/NAME.usage.
search() {
  local name=$1 file=$2 settings=("search.space=$3" "search.seconds=$4" "${@:5}")
  command time -o "$work/$name.usage" -f '%e s, %M kB' "$program" run "$file" --quiet --threads 2 \
    --out "$work/$name" --overwrite "${settings[@]/#/--set=}" >/dev/null 2>"$work/messages" ||
    { cat "$work/messages" >&2; exit 1; }
}

# report LABEL NAME FILTER
report() { echo "$1: $(jq -r "$3" "$work/$2/result.json"); $(<"$work/$2.usage")"; }

simulate() { "$program" simulate --quiet --overwrite --out "$work/simulated" "$@" &>/dev/null; }

run_sections() {
  for section in "$@"; do
    echo "== $section"
    "section_$section"
  done
}
