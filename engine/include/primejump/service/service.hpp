#pragma once

#include <functional>
#include <string_view>

#include <primejump/error.hpp>
#include <primejump/service/value.hpp>

namespace primejump::service {

/// Called about twenty times a second on the thread that called call(), with null or, when there
/// is news, a map of stage, seconds_elapsed, seconds_left, steps and largest_se. Returning false
/// stops the work, which gives what it has. An exception stops it too, and is then rethrown.
using Watcher = std::function<bool(const Value& progress)>;

/// Carries out run, inspect, score, fit, predict, conditional or prior for a binding to another
/// language. It keeps no state, so that replies can be copied and saved. Throws InputError.
///
/// The request has these keys, of which any may be null:
///   data            the path of a data file or config, or a list of columns. A column is a map of
///                   name and either numbers, or codes, labels and labels_are_levels (see Coded).
///   config          the path of a config, whose data.file `data` replaces
///   settings        a map by dotted key, by section, or by a key's last part if that is unique
///   default_seed    for when neither the settings nor the config give one
///   threads
///   overwrite       as --overwrite. Results are saved only if `settings` has output.directory.
///   models          in either notation
///   margins         for fit
///   rows, targets, given      for predict; the rows are given as `data` is, and default to it
///   posterior       for predict, from the reply to a run
///
/// The reply has `result`, which is the command's JSON with each list of records as Records,
/// `summary`, `description` (of the data), `notes`, `warnings` and `seed`, and where they apply
/// `posterior`, `report` (HTML), `directory`, `draws` and `parameter_draws`. The last two may have
/// weights; `resampled_draws` and `resampled_parameter_draws` are rows of them that need none. The
/// reply is null if the work was stopped before there was anything to give.
[[nodiscard]] Value call(std::string_view command, Map request, const Watcher& watcher = {});

}  // namespace primejump::service
