#include "cli/compare/recording.h"

#include <fmt/core.h>

#include <boost/algorithm/hex.hpp>
#include <nlohmann/json.hpp>

#include "cli/files.h"

namespace warpsan {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* format_name = "warpsan-recording";
constexpr int format_version = 1;

// Text is kept as its lines, so that recordings can be read and diffed; other bytes as {"hex": ...}.
Json to_json(const std::string& bytes) {
  if (!is_text(bytes)) return {{"hex", boost::algorithm::hex(bytes)}};
  Json lines = Json::array();
  for (std::size_t begin = 0, end = 0; begin < bytes.size(); begin = end) {
    end = std::min(bytes.find('\n', begin), bytes.size() - 1) + 1;
    lines.push_back(bytes.substr(begin, end - begin));
  }
  return lines;
}

std::string to_bytes(const Json& json) {
  if (json.is_object()) return boost::algorithm::unhex(json.at("hex").get<std::string>());
  std::string bytes;
  for (const std::string& line : json.get<Words>()) bytes += line;
  return bytes;
}

Recording from_json(const Json& json) {
  if (json.at("version") != format_version)
    throw UsageError(fmt::format("it has version {}, and this warpsan reads version {}",
                                 json.at("version").dump(), format_version));
  Recording recording{.gpu = json.at("gpu"),
                      .arch = json.at("arch"),
                      .status = json.at("status"),
                      .output = to_bytes(json.at("stdout"))};
  for (const Json& argument : json.at("arguments")) recording.arguments.push_back(to_bytes(argument));
  for (const Json& file : json.at("files"))
    recording.files.push_back({read_output_file(to_bytes(file.at("name"))), to_bytes(file.at("contents"))});
  return recording;
}

}  // namespace

bool is_text(std::string_view bytes) {
  const Json text = bytes;
  return bytes.find('\0') == std::string_view::npos &&
         text.dump(-1, ' ', false, Json::error_handler_t::ignore) ==
             text.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string render_recording(const Recording& recording) {
  Json arguments = Json::array(), files = Json::array();
  for (const std::string& argument : recording.arguments) arguments.push_back(to_json(argument));
  for (const auto& [file, bytes] : recording.files)
    files.push_back({{"name", to_json(to_word(file))}, {"contents", to_json(bytes.value())}});
  const Json json{{"format", format_name},
                  {"version", format_version},
                  {"gpu", recording.gpu},
                  {"arch", recording.arch},
                  {"arguments", arguments},
                  {"status", recording.status},
                  {"stdout", to_json(recording.output)},
                  {"files", files}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Recording read_recording(const std::string& path) {
  std::optional<std::string> bytes = fs::is_directory(path) ? std::nullopt : read_file(path);
  if (!bytes) throw UsageError(fmt::format("cannot read the recording '{}'", path));
  const std::size_t start = bytes->starts_with("\xEF\xBB\xBF") ? 3 : 0;
  if (bytes->compare(start, 1, "{") != 0 ||
      bytes->find(fmt::format("\"{}\"", format_name)) == std::string::npos)
    return {.output = bytes->substr(start)};
  try {
    return from_json(Json::parse(*bytes));
  } catch (const boost::algorithm::hex_decode_error&) {
    throw UsageError(fmt::format("cannot read the recording '{}': a \"hex\" value is damaged", path));
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("cannot read the recording '{}': {}", path, error.what()));
  }
}

}  // namespace warpsan
