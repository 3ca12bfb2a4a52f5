#include <iterator>
#include <sstream>
#include <string>
#include <vector>

inline std::vector<std::string> split(const std::string &text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}
