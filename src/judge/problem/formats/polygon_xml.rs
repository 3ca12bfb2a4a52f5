//! The parts of Polygon's `problem.xml` that bear on judging.

use serde::Deserialize;

/// An element whose children are all of one kind.
#[derive(Deserialize)]
pub(super) struct List<T> {
    #[serde(rename = "$value", default = "Vec::new")]
    items: Vec<T>,
}

pub(super) fn items<T>(list: &Option<List<T>>) -> &[T] {
    list.as_ref().map_or(&[], |list| &list.items)
}

#[derive(Deserialize)]
pub(super) struct Description {
    pub judging: Judging,
    pub files: Option<FileLists>,
    pub assets: Option<Assets>,
    pub tags: Option<List<Tag>>,
}

#[derive(Deserialize)]
pub(super) struct Judging {
    #[serde(rename = "@input-file", default)]
    pub input_file: String,
    #[serde(rename = "@output-file", default)]
    pub output_file: String,
    #[serde(rename = "@run-count")]
    pub run_count: Option<u32>,
    #[serde(rename = "@treat-points-from-checker-as-percent", default)]
    pub points_are_percent: String,
    pub testset: Vec<TestSet>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct TestSet {
    #[serde(rename = "@name", default)]
    pub name: String,
    /// The tests of a checker or a validator have no limits.
    pub time_limit: Option<u64>,
    pub memory_limit: Option<u64>,
    pub test_count: Option<u16>,
    pub input_path_pattern: String,
    #[serde(default)]
    pub output_path_pattern: String,
    #[serde(default)]
    pub answer_path_pattern: String,
    #[serde(rename = "treat-points-from-checker-as-percent", alias = "@treat-points-from-checker-as-percent", default)]
    pub points_are_percent: String,
    pub tests: Option<List<Test>>,
    pub groups: Option<List<TestGroup>>,
}

#[derive(Clone, Default, Deserialize)]
pub(super) struct Test {
    #[serde(rename = "@cmd")]
    pub command: Option<String>,
    /// Which of the files that the command writes is the input.
    #[serde(rename = "@from-file")]
    pub from_file: Option<String>,
    #[serde(rename = "@sample", default)]
    pub sample: String,
    /// For a test of a checker or a validator.
    #[serde(rename = "@verdict", default)]
    pub verdict: String,
    #[serde(rename = "@testset")]
    pub testset: Option<String>,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@points")]
    pub points: Option<f64>,
}

#[derive(Deserialize)]
pub(super) struct TestGroup {
    #[serde(rename = "@name")]
    pub name: String,
    #[serde(rename = "@points")]
    pub points: Option<f64>,
    #[serde(rename = "@points-policy", default)]
    pub policy: String,
    pub dependencies: Option<List<Dependency>>,
}

#[derive(Deserialize)]
pub(super) struct Dependency {
    #[serde(rename = "@group")]
    pub group: String,
}

#[derive(Deserialize)]
pub(super) struct FileLists {
    pub resources: Option<List<Resource>>,
    pub executables: Option<List<Program>>,
}

#[derive(Deserialize)]
pub(super) struct Resource {
    #[serde(rename = "@path")]
    pub path: String,
    /// Such as `cpp.*`, for a grader that is built with the solutions in those languages.
    #[serde(rename = "@for-types")]
    pub for_types: Option<String>,
    pub assets: Option<List<Asset>>,
}

#[derive(Deserialize)]
pub(super) struct Asset {
    #[serde(rename = "@name")]
    pub name: String,
}

#[derive(Default, Deserialize)]
pub(super) struct Assets {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub scorer: Option<Program>,
    pub validator: Option<Program>,
    pub validators: Option<List<Program>>,
    pub solutions: Option<List<Program>>,
}

#[derive(Deserialize)]
pub(super) struct Program {
    #[serde(rename = "@tag", default)]
    pub tag: String,
    pub source: Source,
    pub testset: Option<TestSet>,
    #[serde(rename = "extra-tags")]
    pub extra_tags: Option<List<ExtraTag>>,
}

#[derive(Deserialize)]
pub(super) struct Source {
    #[serde(rename = "@path")]
    pub path: String,
}

#[derive(Deserialize)]
pub(super) struct ExtraTag {
    #[serde(rename = "@tag", default)]
    pub tag: String,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@testset")]
    pub testset: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Tag {
    #[serde(rename = "@value", default)]
    pub value: String,
}

impl TestSet {
    /// Each test with its number. One that is counted but not listed has no attributes.
    pub(super) fn numbered_tests(&self) -> impl Iterator<Item = (usize, Test)> {
        let listed = items(&self.tests);
        let count = usize::from(self.test_count.unwrap_or(0)).max(listed.len());
        (0..count).map(|index| (index + 1, listed.get(index).cloned().unwrap_or_default()))
    }
}

/// Whether an attribute is this word, in any letter case.
pub(super) fn is(attribute: &str, word: &str) -> bool {
    attribute.trim().eq_ignore_ascii_case(word)
}

/// Fills in `%d` or `%02d`.
pub(super) fn numbered(pattern: &str, number: usize) -> String {
    let Some((before, (width, after))) =
        pattern.split_once('%').and_then(|(before, rest)| Some((before, rest.split_once('d')?)))
    else {
        return pattern.to_owned();
    };
    format!("{before}{number:0width$}{after}", width = width.parse::<u8>().unwrap_or(0).into())
}
