#include "sim/ib/remote.hpp"

#include <cstring>

#include "support/error.hpp"
#include "wire/ib/socket_client.hpp"

namespace weft::ib {
namespace {

std::string ask(const std::string& socket_path, FrameKind kind, const std::string& text) {
  Answer answer;
  const int result = call_once(socket_path.c_str(), {.kind = kind}, text_bytes(text), answer);
  if (result == 0) return answer.body;
  if (!answer.body.empty()) throw InputError(answer.body);
  throw InputError(socket_path, fmt::format("no emulator answers here: {}", std::strerror(-result)));
}

}  // namespace

std::vector<std::string> send_fault(const std::string& socket_path, const std::string& fault) {
  const std::string lines = ask(socket_path, FrameKind::Fault, fault);  // each ends with a zero byte
  std::vector<std::string> effects;
  for (std::size_t at = 0; at < lines.size(); at += effects.back().size() + 1)
    effects.emplace_back(lines.c_str() + at);
  return effects;
}

void check_attachment(const std::string& socket_path, const std::string& node) {
  ask(socket_path, FrameKind::Describe, node);
}

}  // namespace weft::ib
