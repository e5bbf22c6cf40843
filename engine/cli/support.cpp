#include "cli/support.hpp"

#include <cerrno>
#include <sstream>
#include <system_error>

#include <primejump/io/report.hpp>

namespace primejump::cli {

Analysis load(const Arguments& arguments, Alphas alphas) {
  Config config = load_config(arguments.input, arguments.overrides);
  config.search.threads = arguments.threads.value_or(0);
  if (!arguments.out.empty()) {
    config.output_directory = arguments.out;
    config.origins.erase("output.directory");
  }
  if (alphas == Alphas::first && !config.other_alphas.empty()) {
    tell("note", "this command's answer is for the first of prior.alpha. Only run compares them.");
  }
  return Analysis(std::move(config));
}

void tell_notes(const Table& table, const std::string& lead) {
  for (const std::string& note : table.reading().notes) {
    tell("note", lead + note);
  }
}

void say_what_was_read(const Table& table, const Arguments& arguments) {
  if (!arguments.quiet) {
    std::cerr << describe_briefly(table);
  }
  tell_notes(table);
  if (!arguments.quiet) {
    std::cerr << '\n';
  }
}

bool print(const std::string& text) {
  if (std::cout << text << std::flush || errno == EPIPE) {
    return true;
  }
  tell("error", "cannot write to standard output: " + std::generic_category().message(errno));
  return false;
}

ExitStatus status_after(bool printed, bool interrupted) {
  if (interrupted) {
    return ExitStatus::interrupted;
  }
  return printed ? ExitStatus::success : ExitStatus::failure;
}

OutputFiles::Overwrite overwrite_rule(const Arguments& arguments) {
  return arguments.overwrite ? OutputFiles::Overwrite::any_analysis
                             : OutputFiles::Overwrite::same_analysis;
}

void say_where(const OutputFiles::Saved& saved, const Arguments& arguments) {
  const std::string place = "Results are in " + saved.directory.string();
  if (!saved.reason.empty()) {
    tell("warning", saved.reason + " " + place);
  } else if (!arguments.quiet) {
    std::cerr << '\n' << printable(place) << '\n';
  }
}

void tell(std::string_view kind, const std::string& message) {
  std::cerr << kind << ": ";
  std::istringstream lines(message);
  for (std::string line; std::getline(lines, line);) {
    std::cerr << printable(line) << '\n';
  }
}

}  // namespace primejump::cli
