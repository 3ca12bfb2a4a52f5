// Headers that `<iostream>` and its like bring along in other libraries and in older versions of this one, so that
// programs forget to name them. This is included only in a program that fails for lack of a standard name.
#pragma once

#ifdef __cplusplus
#include <algorithm>
#include <array>
#include <bitset>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <functional>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <queue>
#include <stack>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>
#endif
