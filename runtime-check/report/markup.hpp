#pragma once

#include <boost/locale/utf.hpp>
#include <string>
#include <string_view>

namespace watchdog::check {

/// `text` for the content or a quoted attribute of XML or HTML. What XML cannot hold becomes U+FFFD.
inline std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (auto next = text.begin(); next != text.end();) {
    const auto start = next;
    const auto code = boost::locale::utf::utf_traits<char>::decode(next, text.end());
    const bool malformed = code > 0x10FFFF;
    if (malformed) next = start + 1;
    if (malformed || code == 0xFFFE || code == 0xFFFF || (code < ' ' && code != '\n' && code != '\t')) {
      escaped += "&#xFFFD;";
    } else if (code == '<' || code == '>' || code == '&' || code == '"' || code == '\'') {
      escaped += "&#" + std::to_string(code) + ";";
    } else {
      escaped.append(start, next);
    }
  }
  return escaped;
}

}  // namespace watchdog::check
