#!/usr/bin/env bash
# Usage: bench/bindings.sh [REPEATS]
#
# The least CPU time, in seconds, of the same analyses through the command line, R and Python, on
# one thread. R and Python start with a data frame in memory; the command line's time includes its
# start-up, reading the file and writing the results.
# Both packages must be installed. PRIMEJUMP_PROGRAM and PYTHON choose the programs.

set -euo pipefail
cd "$(dirname "$0")/.."
repeats=${1:-3}
program=${PRIMEJUMP_PROGRAM:-build/bin/primejump}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A chain of binary variables, with one row per case.
make_table() {
  Rscript - "$@" <<'END'
arguments <- commandArgs(TRUE)
set.seed(1)
rows <- as.numeric(arguments[2])
columns <- Reduce(function(last, index) (last + (runif(rows) < 0.3)) %% 2L,
                  seq_len(arguments[3]), integer(rows), accumulate = TRUE)[-1]
names(columns) <- paste0("v", seq_along(columns))
writeLines(c(paste(names(columns), collapse = ","), do.call(paste, c(columns, sep = ","))),
           arguments[1])
END
}

# Each takes COMMAND FILE MODEL KEY=VALUE...
through_program() {
  local TIMEFORMAT='%U %S' options=(--json) repeat
  [[ $1 != run ]] || options=(--overwrite --out "$work/out")
  [[ -z $3 ]] || options+=(--model "$3")
  for setting in "${@:4}"; do options+=(--set "$setting"); done
  for ((repeat = 0; repeat < repeats; ++repeat)); do
    { time "$program" "$1" "$2" --threads 1 --quiet "${options[@]}" &>/dev/null; } 2>&1
  done | awk '{ print $1 + $2 }' | sort -g | sed -n 1p
}

through_r() {
  Rscript - "$repeats" "$@" <<'END'
arguments <- commandArgs(TRUE)
command <- getExportedValue("primejump", c(
  run = "primejump", inspect = "inspect_data", score = "score_models", fit = "fit_model",
  conditional = "conditional_structures")[arguments[2]])
settings <- arguments[-(1:4)]
inputs <- c(list(read.csv(arguments[3], colClasses = "integer")), Filter(nzchar, arguments[4]),
            setNames(as.list(sub(".*=", "", settings)), sub("=.*", "", settings)), seed = 1,
            if (arguments[2] != "inspect") list(threads = 1))
cat(min(replicate(as.integer(arguments[1]),
                  sum(system.time(suppressWarnings(do.call(command, inputs)))[1:2]))))
END
}

through_python() {
  "${PYTHON:-python3}" -W ignore - "$repeats" "$@" <<'END'
import gc, sys, time, timeit, pandas, primejump
repeats, command, file, model, *settings = sys.argv[1:]
inputs = [pandas.read_csv(file), *filter(None, [model])]
options = dict(setting.split("=") for setting in settings)
if command != "inspect":
    options["threads"] = 1
action = lambda: getattr(primejump, command)(*inputs, **options)
print(min(timeit.repeat(action, gc.enable, time.process_time, int(repeats), 1)))
END
}

compare() {
  printf '| %s | %.3f | %.3f | %.3f |\n' "$1" "$(through_program "${@:2}")" \
    "$(through_r "${@:2}")" "$(through_python "${@:2}")"
}

czech=configs/data/czech.csv
make_table "$work/long.csv" 1000000 10
make_table "$work/wide.csv" 2000 200
echo '| Analysis | Command line | R | Python |'
echo '|---|---|---|---|'
compare 'Czech, `run`' run $czech '' search.sampler=collapsed
compare 'Czech, `fit`' fit $czech '.^2'
compare 'Czech, `score`' score $czech '.^2'
compare 'Czech, `conditional`' conditional $czech ''
compare '1,000,000 x 10, `inspect`' inspect "$work/long.csv" ''
compare '1,000,000 x 10, `run`' run "$work/long.csv" '' search.space=decomposable
compare '2,000 x 200, `run`' run "$work/wide.csv" '' search.space=decomposable search.steps=100000
