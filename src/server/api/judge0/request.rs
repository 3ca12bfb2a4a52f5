//! A submission as Judge0's clients send it, and the job that it stands for.

use super::DIALECT;
use super::languages::{self, Known};
use crate::job::{Data, JobDocument, from_base64};
use crate::model::amount::Amount;
use crate::model::units::Bytes;
use crate::server::Options;
use crate::server::api::client::Client;
use crate::server::api::{compiler_options, intake};
use crate::server::store::NewSubmission;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use url::Url;

pub(super) const MOST_EXTRACTED: Bytes = Bytes::mib(10);

/// Judge0's fields. Numbers and switches may come as text, and unknown fields are ignored.
#[derive(Deserialize)]
pub(super) struct Submitted(Map<String, Value>);

/// What is wrong with each field.
pub(super) type Faults = BTreeMap<&'static str, Vec<String>>;

pub(super) struct Setting {
    pub name: &'static str,
    pub default: f64,
    least: f64,
    pub most: f64,
}

impl Setting {
    /// Times are fractions, and all else is whole.
    pub(super) fn json(&self, value: f64) -> Value {
        if self.name.contains("time") { json!(value) } else { json!(value as u64) }
    }
}

/// In seconds and KiB. The last three make no difference to a run with one thread and no noise.
pub(super) fn settings(options: &Options) -> [Setting; 8] {
    let setting = |name, default: f64, least: f64, most| Setting { name, default: default.min(most), least, most };
    let time = options.max_time.as_secs_f64();
    let kib = |size: Bytes| (size.0 / 1024) as f64;
    [
        setting("cpu_time_limit", 5.0, 0.000_001, time),
        setting("wall_time_limit", time.max(10.0), 0.000_001, time.max(600.0)),
        setting("memory_limit", 128_000.0, 64.0, kib(options.max_memory)),
        setting("stack_limit", 64_000.0, 1.0, kib(options.max_memory.min(Bytes::gib(4)))),
        setting("max_file_size", 1024.0, 0.0, kib(options.max_output)),
        setting("cpu_extra_time", 1.0, 0.0, 60.0),
        setting("max_processes_and_or_threads", 60.0, 0.0, 1024.0),
        setting("number_of_runs", 1.0, 1.0, 20.0),
    ]
}

pub(super) const SWITCHES: [&str; 4] = [
    "redirect_stderr_to_stdout",
    "enable_network",
    "enable_per_process_and_thread_time_limit",
    "enable_per_process_and_thread_memory_limit",
];
pub(super) const ECHOED_TEXTS: [&str; 4] =
    ["compiler_options", "command_line_arguments", "callback_url", "additional_files"];
const CONTENTS: [&str; 3] = ["source_code", "stdin", "expected_output"];

struct Reader {
    given: Map<String, Value>,
    /// What a reply gives back, besides what is in the job.
    kept: Map<String, Value>,
    faults: Faults,
}

impl Reader {
    /// Reads a field that is there, and notes what is wrong with it.
    fn field<T>(&mut self, name: &'static str, read: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let text = match self.given.remove(name)? {
            Value::Null => return None,
            Value::String(text) if text.is_empty() && name != "expected_output" => return None,
            Value::String(text) => text,
            Value::Array(_) | Value::Object(_) => return self.refuse(name, "must be text or a number"),
            plain => plain.to_string(),
        };
        if ECHOED_TEXTS.contains(&name) {
            self.kept.insert(name.into(), json!(text));
        }
        read(&text).map_or_else(|fault| self.refuse(name, fault), Some)
    }

    fn refuse<T>(&mut self, name: &'static str, fault: impl Into<String>) -> Option<T> {
        self.faults.entry(name).or_default().push(fault.into());
        None
    }

    fn needed<T>(&mut self, name: &'static str, value: Option<T>) -> Option<T> {
        if value.is_none() && !self.faults.contains_key(name) { self.refuse(name, "can't be blank") } else { value }
    }

    fn number(&mut self, setting: &Setting) -> f64 {
        let Setting { name, default, least, most } = *setting;
        let read = |text: &str| match text.trim().parse::<f64>() {
            // To Judge0 this means no limit.
            Ok(0.0) if name == "cpu_time_limit" => Ok(most),
            Ok(number) if number > most => Err(format!("must be less than or equal to {most}")),
            Ok(number) if number < least => Err(format!("must be greater than or equal to {least}")),
            Ok(number) if number.is_finite() => Ok(number),
            _ => Err("is not a number".into()),
        };
        let number = self.field(name, read).unwrap_or(default);
        self.kept.insert(name.into(), setting.json(number));
        number
    }

    fn switch(&mut self, name: &'static str) -> bool {
        let read = |text: &str| match text.to_ascii_lowercase().as_str() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err("must be true or false".into()),
        };
        let is_on = self.field(name, read).unwrap_or(false);
        self.kept.insert(name.into(), json!(is_on));
        is_on
    }

    fn language(&mut self) -> Option<Known> {
        let known = self.field("language_id", |text| {
            let id = text.trim().parse().map_err(|_| "is not a number")?;
            languages::find(id).ok_or_else(|| format!("language with id {id} doesn't exist"))
        });
        self.kept.insert("language_id".into(), json!(known.map(|known| known.id)));
        self.needed("language_id", known)
    }

    fn limits(&mut self, options: &Options, job: &mut JobDocument) {
        let [cpu, wall, memory, stack, output, ..] = settings(options).map(|setting| self.number(&setting));
        let bytes = |kib: f64| Some(Amount::Number(kib.floor() * 1024.0));
        // Virtual time is both.
        job.time_limit = Some(Amount::Number(cpu.min(wall)));
        job.memory_limit = bytes(memory);
        job.stack_limit = bytes(stack);
        job.output_limit = bytes(output);
        let [merged, network, ..] = SWITCHES.map(|name| self.switch(name));
        job.merge_stderr = merged;
        if network {
            self.refuse::<()>("enable_network", "enabling network is not allowed");
        }
    }
}

impl Submitted {
    pub(super) fn admit(self, is_base64: bool, client: &Client, options: &Options) -> Result<NewSubmission, Faults> {
        let mut reader = Reader { given: self.0, kept: Map::new(), faults: Faults::new() };
        let content = |text: &str| Ok(Data(if is_base64 { from_base64(text)? } else { text.into() }));
        let [source, stdin, answer] = CONTENTS.map(|name| reader.field(name, content));
        let source = reader.needed("source_code", source);
        let known = reader.language();
        let mut job = JobDocument { stdin, answer, compare: Some("lines".into()), ..JobDocument::default() };
        let language = known.and_then(|known| known.language);
        match known.zip(language) {
            Some((known, language)) => {
                job.source = source;
                job.language = Some(language.to_string());
                job.entry = Some(known.source_file.into());
            }
            None => job.module = source,
        }
        reader.limits(options, &mut job);
        job.args = reader.field("command_line_arguments", words).unwrap_or_default();
        job.files = reader.field("additional_files", |text| files(text, &job)).unwrap_or_default();
        // Judge0 compiles the main file, and only those others that the options name.
        job.link = (!job.files.is_empty()).then(Vec::new);
        job.std = known.and_then(Known::standard).map(str::to_owned);
        reader.field("compiler_options", |text| compiler_options::apply(words(text)?, language, &mut job));
        let callback_url = reader.field("callback_url", |text| callback(text, &options.callback_hosts));
        if !reader.faults.is_empty() {
            return Err(reader.faults);
        }
        let new = intake::admit(job, &DIALECT, client, options);
        let new = new.map_err(|refusal| Faults::from([("base", vec![refusal.error])]))?;
        Ok(NewSubmission { callback_url, dialect_fields: Some(Value::Object(reader.kept).to_string()), ..new })
    }
}

fn words(text: &str) -> Result<Vec<String>, String> {
    if text.contains('\0') {
        return Err("has a NUL".into());
    }
    shlex::split(text).ok_or_else(|| "has a quote that is not closed".into())
}

fn files(zip: &str, job: &JobDocument) -> Result<BTreeMap<String, Data>, String> {
    let files = crate::judge::unzip(from_base64(zip)?, "the zip", MOST_EXTRACTED).map_err(|error| error.to_string())?;
    let others = files.iter().filter(|(name, _)| job.entry.as_deref() != Some(name));
    Ok(others.map(|(name, content)| (name.to_owned(), Data(content.to_vec()))).collect())
}

/// The URL as it was parsed for the check, so that the client which calls it cannot read another host into it.
fn callback(text: &str, hosts: &[String]) -> Result<String, String> {
    if hosts.is_empty() {
        return Err("callbacks are off until the server is given --callback-host".into());
    }
    let url = Url::parse(text.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let url = url.ok_or("is not an http or https URL")?;
    let host = url.host_str().unwrap_or_default();
    let port = url.port_or_known_default().unwrap_or_default();
    let is_it = |named: &String| [host, &format!("{host}:{port}")].iter().any(|it| it.eq_ignore_ascii_case(named));
    if hosts.iter().any(is_it) { Ok(url.into()) } else { Err("its host is not among the allowed ones".into()) }
}

impl utoipa::PartialSchema for Submitted {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        let numbers = settings(&Options::new(crate::server::Database::Sqlite("".into()))).map(|setting| setting.name);
        let kinds =
            [("string", &CONTENTS[..]), ("string", &ECHOED_TEXTS), ("number", &numbers), ("boolean", &SWITCHES)];
        let fields =
            kinds.into_iter().flat_map(|(kind, names)| names.iter().map(move |name| (*name, json!({"type": kind}))));
        let fields: BTreeMap<_, _> = fields.chain([("language_id", json!({"type": "integer"}))]).collect();
        let example = json!({"language_id": 50, "source_code": "int main() {}"});
        let required = ["source_code", "language_id"];
        serde_json::from_value(
            json!({"type": "object", "properties": fields, "required": required, "examples": [example]}),
        )
        .expect("this is a schema")
    }
}

impl utoipa::ToSchema for Submitted {
    fn name() -> std::borrow::Cow<'static, str> {
        "Judge0Submission".into()
    }
}
