#include <nlohmann/json.hpp>

#include "tools/tutti/tune/reports.hpp"

namespace tutti::tune {
namespace {

using Json = nlohmann::ordered_json;

Json document_of(const Stand& stand) {
  return {{"format", 1},
          {"subject", stand.description()},
          {"simulated", stand.is_simulated()},
          {"ranks", stand.wiring().nodes()}};
}

std::string text_of(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json call_of(const steps::Algorithm& algorithm, uint64_t bytes, const Json& more) {
  Json call = {{"collective", collective_name(algorithm.kind)},
               {"algorithm", algorithm.name},
               {"bytes", bytes}};
  call.update(more);
  return call;
}

Json parameters_of(const models::Parameters& parameters) {
  Json messages = Json::array();
  for (const auto& [bytes, costs] : parameters.messages) {
    messages.push_back({{"bytes", bytes},
                        {"one_way_us", costs.one_way},
                        {"send_overhead_us", costs.send_overhead},
                        {"receive_overhead_us", costs.receive_overhead},
                        {"gap_us", costs.gap},
                        {"per_hop_us", costs.per_hop},
                        {"late_receive_us", costs.late_receive}});
  }
  return {{"gap_us_per_byte", parameters.gap_per_byte()},
          {"call_us", parameters.per_call},
          {"fold_us_per_byte", parameters.fold_per_byte},
          {"copy_us_per_byte", parameters.copy_per_byte},
          {"shared_link_us_per_byte", parameters.shared_per_byte},
          {"messages", messages}};
}

}  // namespace

std::string as_json(const Study& study, const Stand& stand) {
  Json document = document_of(stand);
  document["parameters"] = parameters_of(study.parameters);
  for (size_t column = 0; column < kColumns.size(); ++column) {
    const std::optional<double> error = study.median_error(column);
    document["median_error"][std::string(kColumns[column].key)] = error ? Json(*error) : Json();
  }
  for (const char* list : {"points", "segments", "predictions"}) document[list] = Json::array();
  for (const Comparison& row : study.comparisons) {
    Json predicted;
    for (size_t column = 0; column < kColumns.size(); ++column) {
      predicted[std::string(kColumns[column].key)] = row.predicted[column];
    }
    document["points"].push_back(call_of(*row.algorithm, row.bytes,
                                         {{"fitted", study.parameters.messages.contains(row.bytes)},
                                          {"measured_us", row.measured},
                                          {"predicted_us", predicted}}));
  }
  for (const Segmenting& row : study.segments) {
    document["segments"].push_back(call_of(*row.algorithm, row.bytes,
                                           {{"segment_bytes", row.segment_bytes},
                                            {"predicted_us", row.predicted},
                                            {"measured_us", row.measured},
                                            {"own_rule_measured_us", row.measured_by_own_rule}}));
  }
  for (const auto& [algorithm, bytes, wiring, prediction] : study.forecasts) {
    document["predictions"].push_back(call_of(*algorithm, bytes,
                                              {{"network", wiring.name()},
                                               {"nodes", wiring.nodes()},
                                               {"priced_nodes", prediction.priced_nodes},
                                               {"predicted_us", prediction.time}}));
  }
  return text_of(document);
}

std::string as_json(const Tuning& tuning, const Stand& stand, const std::string& file) {
  Json document = document_of(stand);
  document.update({{"file", file}, {"timed", tuning.timed}, {"pruned", tuning.pruned}});
  for (const char* list : {"rows", "trials"}) document[list] = Json::array();
  for (const tuning::Row& row : tuning.table.rows()) {
    document["rows"].push_back({{"path", tuning::path_name(row.path)},
                                {"collective", collective_name(row.kind)},
                                {"from_bytes", row.from_bytes},
                                {"choice", row.choice}});
  }
  for (const Trial& trial : tuning.trials) {
    document["trials"].push_back({{"path", tuning::path_name(trial.path)},
                                  {"collective", collective_name(trial.kind)},
                                  {"bytes", trial.bytes},
                                  {"choice", trial.choice},
                                  {"tuned_us", trial.tuned_time},
                                  {"best_us", trial.best_time}});
  }
  return text_of(document);
}

}  // namespace tutti::tune
