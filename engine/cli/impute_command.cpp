#include <charconv>

#include <primejump/parameters/impute.hpp>

#include "cli/search_models.hpp"
#include "cli/support.hpp"

namespace primejump::cli {
namespace {

int count_of(const Arguments& arguments) {
  constexpr int usual_count = 20;
  if (!arguments.has("imputations")) {
    return usual_count;
  }
  const std::string text = arguments.values("imputations").front();
  int count = 0;
  const char* const end = std::to_address(text.end());
  if (const auto read = std::from_chars(text.data(), end, count);
      read.ec != std::errc() || read.ptr != end) {
    throw InputError("--imputations takes a whole number, such as 20.");
  }
  return count;
}

ExitStatus impute_rows(const Arguments& arguments) {
  Interrupt interrupt;
  const int count = count_of(arguments);
  const Analysis analysis = load(arguments);
  check_imputations(analysis, count);
  const RowFile file = read_own_rows(analysis);
  say_what_was_read(analysis.table(), arguments);
  const std::stop_token stop = interrupt.listen();
  const auto imputations =
      impute(analysis, search_models(analysis, arguments, stop), file.rows, count, stop);
  if (!imputations) {
    return ExitStatus::interrupted;
  }
  return status_after(print(imputations_csv(analysis.table(), file, *imputations)), false);
}

}  // namespace

Command impute_command() {
  return {.name = "impute",
          .description = "Fill the missing values several times, averaging over models",
          .options = {{"imputations", "M", "How many completed copies of the data (default: 20)"}},
          .footer = R"(Example:
  primejump impute survey.csv --imputations 50 > imputed.csv

It prints the data's rows as CSV: first as they are, with .imp 0, and then each completed copy.
In R, mice::as.mids(read.csv("imputed.csv")) reads that.)",
          .action = impute_rows};
}

}  // namespace primejump::cli
