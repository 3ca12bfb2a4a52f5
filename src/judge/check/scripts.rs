//! The `build` and `run` scripts that a Kattis package may put beside a program.
//!
//! No shell runs here. A script that compiles one program, or starts one, is read for what it asks. Any other is
//! refused.

use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::pattern::pattern;
use crate::model::text::{decode, printable};
use crate::toolchain::{CompileOptions, Language, Submission, is_code};
use regex::Regex;
use std::sync::LazyLock;

/// The ways in which a script names its own folder.
static OWN_FOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[$][(]dirname "?[$]0"?[)]|`dirname "?[$]0"?`"#));
static WITHOUT_EFFECT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\A(#|set -|chmod |cd "?[.]"?\z|exit [$][?]\z|\z)"#));
static COMPILER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\A(/usr/bin/)?(cc|gcc|clang|([cg]|clang)[+][+])(-[0-9]+)?\z"));
/// Flags that cannot change what a correct program does.
static HARMLESS_FLAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\A-([Og].*|W[a-z0-9=-]*|w|s|static|pipe|pedantic|l(m|stdc[+][+])|I[.]|f(PI[CE]|stack-protector.*|diagnostics.*))\z",
    )
});

/// What a `build` script does.
#[derive(Default)]
struct Compilation {
    sources: Vec<String>,
    language: Option<Language>,
    options: CompileOptions,
    output: String,
}

/// The program that these files make. Without scripts, that is `entry` or the only one among them.
pub(super) fn submission(name: &str, mut files: Files, entry: Option<&str>) -> Result<Submission> {
    let [build, run] = ["build", "run"].map(|script| files.get(script).map(decode));
    let is_python =
        |text: &&String| text.lines().next().is_some_and(|it| it.starts_with("#!") && it.contains("python"));
    if let (None, Some(source)) = (&build, run.as_ref().filter(is_python)) {
        files.insert("run.py", source.as_str())?;
        return Submission::with_entry(name, files, "run.py", None);
    }
    let compilation = build.as_deref().map(compilation).transpose()?;
    let started = run.as_deref().map(started_file).transpose()?;
    let Some(Compilation { sources, language, options, output }) = compilation else {
        return match started.as_deref().or(entry) {
            Some(entry) => Submission::with_entry(name, files, entry, None),
            None => Submission::from_files(name, files, None),
        };
    };
    if output != "run" && started.as_ref() != Some(&output) {
        return Err(Error::Input(format!("its `build` script makes {output:?}, which no `run` script starts")));
    }
    let is_named =
        |file: &str| sources.iter().any(|it| it == file || it.strip_prefix('*').is_some_and(|end| file.ends_with(end)));
    let files = files.only(|file| is_named(file) || Language::of_file(file, &[]).is_none());
    Ok(Submission { options, ..Submission::from_files(name, files, language)? })
}

/// The words of the one command that does something.
fn only_command(name: &str, script: &str) -> Result<Vec<String>> {
    let text = OWN_FOLDER.replace_all(script, ".").replace("\\\n", " ");
    let commands: Vec<_> = text.lines().map(str::trim).filter(|line| !WITHOUT_EFFECT.is_match(line)).collect();
    let words = match commands[..] {
        [line] if !line.contains(['|', '<', '>', ';', '&', '`']) => shlex::split(line),
        _ => None,
    };
    let words = words
        .ok_or_else(|| Error::Input(format!("its `{name}` script is more than one command, and no shell runs here")))?;
    Ok(words.iter().skip_while(|word| *word == "exec").map(|word| word.trim_start_matches("./").to_owned()).collect())
}

fn compilation(script: &str) -> Result<Compilation> {
    let refuse =
        |word: &str| Error::Input(format!("its `build` script uses {}, which is not honoured", printable(word)));
    let mut words = only_command("build", script)?.into_iter();
    let compiler = words.next().unwrap_or_default();
    if !COMPILER.is_match(&compiler) {
        return Err(refuse(&compiler));
    }
    let mut compilation =
        Compilation { language: compiler.contains("++").then_some(Language::Cpp), ..Compilation::default() };
    while let Some(word) = words.next() {
        match word.as_str() {
            "-o" => compilation.output = words.next().unwrap_or_default(),
            "-ansi" => {}
            _ if let Some(define) = word.strip_prefix("-D") => compilation.options.defines.push(define.to_owned()),
            _ if let Some(standard) = word.strip_prefix("-std=") => {
                compilation.options.standard = Some(standard.to_owned())
            }
            _ if HARMLESS_FLAG.is_match(&word) => {}
            _ if is_code(&word) => compilation.sources.push(word),
            _ => return Err(refuse(&word)),
        }
    }
    Ok(compilation)
}

/// The file that a `run` script starts with all of its own arguments.
fn started_file(script: &str) -> Result<String> {
    let words = only_command("run", script)?;
    let is_interpreter =
        |word: &&String| ["python", "pypy", "node"].iter().any(|it| word.starts_with(it)) && !is_code(word);
    match words.iter().skip_while(is_interpreter).collect::<Vec<_>>()[..] {
        [file, arguments] if ["$@", "$*"].contains(&arguments.as_str()) => Ok(file.clone()),
        _ => Err(Error::Input("its `run` script does more than pass its arguments to a program".into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(scripts: &[(&str, &str)]) -> Result<Submission> {
        let mut files = Files::new();
        let sources = [("a.cc", "int main() {}"), ("b.cc", "int main() {}"), ("c.py", "print()")];
        sources.iter().chain(scripts).for_each(|(name, text)| files.insert(name, *text).unwrap());
        submission("v", files, None)
    }

    #[test]
    fn scripts_choose_the_program_and_its_flags() {
        let build =
            "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\ng++ -Wall -O2 -std=gnu++17 \\\n -DSTRICT 'b.cc' -o jury\n";
        let built = read(&[("build", build), ("run", "#!/bin/sh\nexec \"$(dirname \"$0\")/jury\" \"$@\"")]).unwrap();
        assert_eq!((built.entry.as_str(), built.options.standard.as_deref()), ("b.cc", Some("gnu++17")));
        assert_eq!(built.options.defines, ["STRICT"]);
        assert_eq!(read(&[("run", "python3 `dirname $0`/c.py $@")]).unwrap().entry, "c.py");
        assert_eq!(read(&[("run", "#!/usr/bin/env python3\nprint()")]).unwrap().entry, "run.py");
    }

    #[test]
    fn any_other_script_is_refused_by_name() {
        let table = [
            ("build", "make", "uses make"),
            ("build", "g++ -fwrapv a.cc -o run", "uses -fwrapv"),
            ("build", "g++ a.cc -o v", "no `run` script starts"),
            ("build", "g++ a.cc -o run && strip run", "more than one command"),
            ("run", "python3 c.py $2 $1", "more than pass its arguments"),
        ];
        for (name, text, cause) in table {
            assert!(read(&[(name, text)]).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
