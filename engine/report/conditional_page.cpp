#include <utility>
#include <vector>

#include <primejump/io/output_directory.hpp>
#include <primejump/report/html.hpp>

#include "io/manifest.hpp"
#include "report/page.hpp"
#include "report/search_parts.hpp"

namespace primejump {
namespace {

// It differs from a run's, whose report has the same name.
std::string fingerprint_of(const Analysis& analysis) {
  return checksum(analysis_fingerprint(analysis.config(), analysis.table()) + "conditional");
}

}  // namespace

std::string to_html(const Config& config, const Table& table, const ConditionalResult& result) {
  Document contents = search_contents("conditional", config, table, result.models);
  ConditionalResult excerpt = result;
  excerpt.models.resize(shown_models(result.models).size());
  contents.add_document("result", to_json(table, excerpt));
  return page_with(contents.finish());
}

ConditionalDirectory::ConditionalDirectory(const Analysis& analysis,
                                           std::filesystem::path directory,
                                           OutputFiles::Overwrite overwrite)
    : analysis_(analysis),
      files_(std::move(directory), {"report.html", "strata.dot", "conditional.json"},
             fingerprint_of(analysis), overwrite) {}

OutputFiles::Saved ConditionalDirectory::save(const ConditionalResult& result) const {
  const Table& table = analysis_.table();
  const std::vector contents{to_html(analysis_.config(), table, result), to_dot(table, result),
                             to_json(table, result)};
  return files_.save(contents, result.interrupted);
}

}  // namespace primejump
