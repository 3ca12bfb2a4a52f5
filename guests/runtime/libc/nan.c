// The toolchain renames `nan` wherever C or C++ names it, so Zig's definition would not be found.
[[gnu::weak]] double nan(const char *) { return __builtin_nan(""); }
