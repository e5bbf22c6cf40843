#pragma once

#include <unistd.h>

#include <iostream>
#include <stop_token>
#include <string>

#include <primejump/io/analysis.hpp>
#include <primejump/io/output_files.hpp>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/messages.hpp"
#include "cli/progress_display.hpp"

// What the commands share.

namespace primejump::cli {

/// What a command does with a list of alphas.
enum class Alphas { first, all };

[[nodiscard]] Analysis load(const Arguments& arguments, Alphas alphas = Alphas::first);

void tell_notes(const Table& table, const std::string& lead = "");
void say_what_was_read(const Table& table, const Arguments& arguments);
void say_where(const OutputFiles::Saved& saved, const Arguments& arguments);

/// Whether the text was written, or its reader has had enough.
[[nodiscard]] bool print(const std::string& text);
[[nodiscard]] ExitStatus status_after(bool printed, bool interrupted);
[[nodiscard]] OutputFiles::Overwrite overwrite_rule(const Arguments& arguments);

/// Gives the work an observer that shows its progress, and clears the display afterwards.
template <class Watcher, class Work>
auto watch(const Arguments& arguments, const std::stop_token& stop, const Work& work) {
  ProgressDisplay display(std::cerr, terminal_width(STDERR_FILENO));
  Watcher observer{.stop = stop};
  if (!arguments.quiet) {
    observer.on_progress = [&display](const auto& progress) { display.show(progress); };
  }
  return work(observer);
}

/// The summary comes first, so that a full disk does not cost the answer too.
template <class Directory, class Outcome>
bool deliver(const std::string& summary, const Outcome& result, const Directory& output,
             const Arguments& arguments) {
  const bool printed = print(summary);
  for (const std::string& warning : result.warnings) {
    tell("warning", warning);
  }
  say_where(output.save(result), arguments);
  return printed;
}

}  // namespace primejump::cli
