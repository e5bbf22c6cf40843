#include <exception>
#include <iostream>
#include <span>
#include <string_view>

#include <benchmark/benchmark.h>

#include "benchmarks.hpp"

namespace primejump::bench {

std::filesystem::path& data_directory() {
  static std::filesystem::path directory;
  return directory;
}

Table shipped_table(const std::string& name) {
  return read_table(std::filesystem::path(PRIMEJUMP_SOURCE_DIR) / "configs/data" / (name + ".csv"));
}

namespace {

// For the peer, which must fit the same models.
void print_czech_models() {
  const Table table = shipped_table("czech");
  for (const Model& model : non_decomposable_models(table.variable_count())) {
    std::cout << format_generators(model.generators(), table.variable_names()) << '\n';
  }
}

int run(std::span<char*> arguments) {
  if (arguments.size() != 2) {
    std::cerr << "Usage: primejump_bench DATA_DIR [--benchmark_filter=REGEX ...]\n"
                 "       primejump_bench --czech-models\n";
    return 2;
  }
  if (std::string_view(arguments[1]) == "--czech-models") {
    print_czech_models();
    return 0;
  }
  data_directory() = arguments[1];
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 2;
}

}  // namespace
}  // namespace primejump::bench

int main(int argc, char** argv) {
  try {
    benchmark::Initialize(&argc, argv);
    return primejump::bench::run({argv, static_cast<std::size_t>(argc)});
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
