//! A run as Jobe's clients send it, and the job that it stands for.

use crate::job::{Data, JobDocument};
use crate::model::amount::Amount;
use crate::model::units::Bytes;
use crate::server::Options;
use crate::server::api::compiler_options;
use crate::server::api::refusal::Refusal;
use crate::toolchain::Language;
use serde::Deserialize;
use serde_json::Value;

pub(super) const LANGUAGES: [(&str, Language); 9] = [
    ("c", Language::C),
    ("cpp", Language::Cpp),
    ("python3", Language::Python),
    ("java", Language::Java),
    ("nodejs", Language::JavaScript),
    ("go", Language::Go),
    ("kotlin", Language::Kotlin),
    ("rust", Language::Rust),
    ("typescript", Language::TypeScript),
];
/// Jobe's own defaults, in seconds and in megabytes.
const USUAL_TIME: f64 = 5.0;
const USUAL_MEMORY: f64 = 400.0;
const USUAL_OUTPUT: f64 = 2.0;
/// As on Linux, so that endless recursion is a crash and not a lack of memory.
const STACK: Bytes = Bytes::mib(8);

#[derive(Deserialize, utoipa::ToSchema)]
#[schema(as = JobeRunSpec)]
pub(super) struct RunSpec {
    #[schema(example = "c")]
    language_id: Option<String>,
    sourcecode: Option<String>,
    sourcefilename: Option<String>,
    input: Option<String>,
    /// Each is a file's id and its name.
    #[schema(value_type = Option<Vec<Vec<String>>>)]
    file_list: Option<Vec<Vec<Value>>>,
    /// `cputime`, `memorylimit`, `streamsize`, `compileargs`, `linkargs`, `interpreterargs` and `runargs`.
    // PHP writes an empty object as an empty list.
    #[serde(default)]
    parameters: Value,
}

impl RunSpec {
    fn language(&self) -> Option<Language> {
        LANGUAGES
            .into_iter()
            .find(|(id, _)| self.language_id.as_ref().is_some_and(|given| given.eq_ignore_ascii_case(id)))
            .map(|(_, language)| language)
    }

    fn number(&self, name: &str, usual: f64) -> Result<f64, Refusal> {
        let number = match &self.parameters[name] {
            Value::Null => Some(usual),
            Value::String(text) => text.trim().parse().ok(),
            other => other.as_f64(),
        };
        number.filter(|number| *number >= 0.0).ok_or_else(|| Refusal::malformed(format!("{name} is not a number")))
    }

    /// Jobe joins the items of a list for a shell, so one item may hold several words.
    fn words(&self, name: &str) -> Result<Vec<String>, String> {
        let given = &self.parameters[name];
        let items =
            given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice).iter().filter(|it| !it.is_null());
        let texts: Vec<_> = items.map(|item| item.as_str().map_or(item.to_string(), str::to_owned)).collect();
        shlex::split(&texts.join(" ")).ok_or_else(|| format!("{name} has a quote that is not closed"))
    }

    pub(super) fn support_files(&self) -> Result<Vec<(&str, &str)>, Refusal> {
        let pairs =
            self.file_list.iter().flatten().map(|entry| Some((entry.first()?.as_str()?, entry.get(1)?.as_str()?)));
        pairs.collect::<Option<_>>().ok_or_else(|| Refusal::malformed("each item of file_list is an id and a name"))
    }

    pub(super) fn job(&self, options: &Options) -> Result<JobDocument, Refusal> {
        let missing = |name| Refusal::malformed(format!("run_spec is missing the required attribute '{name}'"));
        let source = self.sourcecode.as_ref().ok_or_else(|| missing("sourcecode"))?;
        let language_id = self.language_id.as_ref().ok_or_else(|| missing("language_id"))?;
        let language =
            self.language().ok_or_else(|| Refusal::malformed(format!("Language '{language_id}' is not known")))?;
        let most_time = options.max_time.as_secs_f64();
        let time = self.number("cputime", USUAL_TIME.min(most_time))?;
        if time > most_time {
            return Err(Refusal::malformed(format!(
                "cputime exceeds maximum allowed on this Jobe server ({most_time} secs)"
            )));
        }
        // Questions ask for far more than they need, and 0 means no limit.
        let size = |name, usual, most: Bytes| {
            let bytes = (self.number(name, usual)? * Bytes::mib(1).0 as f64).floor();
            Ok::<_, Refusal>(if bytes == 0.0 { most.0 as f64 } else { bytes.min(most.0 as f64) })
        };
        let memory = size("memorylimit", USUAL_MEMORY, options.max_memory)?;
        let changes_nothing = |word: &String| {
            word.starts_with("-X")
                || word == "--use_strict"
                || word.strip_prefix('-').is_some_and(|it| it.chars().all(|flag| "BEu".contains(flag)))
        };
        if let Some(word) =
            self.words("interpreterargs").map_err(Refusal::malformed)?.iter().find(|it| !changes_nothing(it))
        {
            return Err(Refusal::malformed(format!("interpreterargs: {word} is not supported")));
        }
        // CodeRunner gives a file the language's id for an extension.
        let name = self.sourcefilename.as_deref().filter(|name| !name.is_empty()).unwrap_or("prog");
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let is_c = matches!(language, Language::C | Language::Cpp);
        Ok(JobDocument {
            language: Some(language.name().to_owned()),
            source: Some(Data(source.clone().into_bytes())),
            entry: Some(format!("{stem}.{}", language.extension())),
            link: Some(Vec::new()),
            // Jobe does not optimize, and an optimizer hides the faults that questions test for.
            opt: is_c.then(|| Amount::Text("0".into())),
            stdin: self.input.clone().map(|input| Data(input.into_bytes())),
            args: self.words("runargs").map_err(Refusal::malformed)?,
            time_limit: Some(Amount::Number(if time == 0.0 { most_time } else { time })),
            memory_limit: Some(Amount::Number(memory)),
            stack_limit: is_c.then(|| Amount::Number(memory.min(STACK.0 as f64))),
            output_limit: Some(Amount::Number(size("streamsize", USUAL_OUTPUT, options.max_output)?)),
            ..JobDocument::default()
        })
    }

    /// An error is one that Jobe's compiler would give.
    pub(super) fn apply_compiler_options(&self, job: &mut JobDocument) -> Result<(), String> {
        compiler_options::apply([self.words("compileargs")?, self.words("linkargs")?].concat(), self.language(), job)
    }
}
