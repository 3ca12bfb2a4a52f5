//! The frameworks for C and C++, and the headers that stand in for theirs.

use crate::model::error::Result;
use crate::model::files::Files;
use crate::model::pattern::pattern;
use crate::sandbox::LIBRARY_PREFIX;
use crate::toolchain::install::embedded::{Embedded, embedded};
use crate::toolchain::testing::names::base_name;
use regex::Regex;
use std::sync::LazyLock;

pub(super) const FOLDER: &str = "fuelgauge-harness";
const SOURCES: Embedded = embedded![
    "testing/c/call.hpp",
    "testing/c/catch.hpp",
    "testing/c/gtest.hpp",
    "testing/c/harness.c",
    "testing/c/harness.h",
    "testing/c/unity.h",
    "testing/c/values.hpp",
];

pub(super) static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)^[ \t]*#[ \t]*include[ \t]*([<"])([^">\n]+)[">]"#));

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Framework {
    Unity,
    /// It serves doctest too.
    Catch,
    GoogleTest,
}

impl Framework {
    /// The one that a header or a source belongs to.
    pub(super) fn of_path(path: &str) -> Option<Self> {
        let is_in = |folder: &str| path.split('/').rev().skip(1).any(|part| part.eq_ignore_ascii_case(folder));
        match base_name(path).split('.').next().unwrap_or_default() {
            "unity" | "unity_internals" | "unity_config" => Some(Framework::Unity),
            "catch" | "catch_amalgamated" | "doctest" => Some(Framework::Catch),
            _ if is_in("catch2") => Some(Framework::Catch),
            "gtest" | "gmock" => Some(Framework::GoogleTest),
            _ => (is_in("gtest") || is_in("googletest")).then_some(Framework::GoogleTest),
        }
    }

    /// The one that a source includes, or whose macros it has from another header.
    pub(super) fn of_source(source: &str) -> Option<Self> {
        let by_macro =
            [("RUN_TEST(", Framework::Unity), ("TEST_CASE(", Framework::Catch), ("TEST_F(", Framework::GoogleTest)];
        let defines_own = |name: &str| source.contains(&format!("define {name}"));
        let included = INCLUDE.captures_iter(source).find_map(|found| Self::of_path(&found[2]));
        included.or_else(|| Some(by_macro.into_iter().find(|(name, _)| source.contains(name) && !defines_own(name))?.1))
    }

    pub(super) fn header(self) -> String {
        format!("{FOLDER}/{}", ["unity.h", "catch.hpp", "gtest.hpp"][self as usize])
    }
}

/// Adds the harness, with `macros` after Unity's own. Its lines are shown as the toolchain's, so that a fault is placed
/// in a test or in the submission.
pub(super) fn with_harness(files: &Files, macros: &str) -> Result<Files> {
    let mut harness = Files::new();
    for (path, text) in SOURCES {
        let name = base_name(path);
        let pragma = if name.ends_with(".c") { "" } else { "#pragma GCC system_header\n" };
        let macros = if name == "unity.h" { macros } else { "" };
        harness.insert(
            &format!("{FOLDER}/{name}"),
            format!("{pragma}#line 1 \"{LIBRARY_PREFIX}/{name}\"\n{text}{macros}"),
        )?;
    }
    harness.fill_from(files);
    Ok(harness)
}
