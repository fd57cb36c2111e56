// The NAME=VALUE arguments of the probe and of the timing program.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace muslin::bench {

class Options {
 public:
  Options(char** first, char** end) {
    for (const std::string& word : std::vector<std::string>(first, end)) {
      const size_t equals = word.find('=');
      if (equals == std::string::npos) throw std::runtime_error("expected NAME=VALUE, not " + word);
      values_[word.substr(0, equals)] = word.substr(equals + 1);
    }
  }

  std::string take(const std::string& name, const std::string& otherwise) {
    auto entry = values_.extract(name);
    return entry ? entry.mapped() : otherwise;
  }
  double take(const std::string& name, double otherwise) {
    auto entry = values_.extract(name);
    return entry ? std::stod(entry.mapped()) : otherwise;
  }
  void refuse_the_rest() const {
    if (!values_.empty()) throw std::runtime_error("unknown option " + values_.begin()->first);
  }

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace muslin::bench
