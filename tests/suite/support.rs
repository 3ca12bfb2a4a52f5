use assert_cmd::Command;
use fuelgauge::{Home, Input, Outcome, Program, Report, RunOptions, Sandbox, Submission, Toolchain, Tuning};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// All tests share one home, so that the toolchain is installed once.
pub static HOME: LazyLock<Home> =
    LazyLock::new(|| Home::at(Path::new(env!("CARGO_TARGET_TMPDIR")).join("home")).unwrap());
pub static SANDBOX: LazyLock<Sandbox> = LazyLock::new(|| Sandbox::new(&HOME).unwrap());
pub static TOOLCHAIN: LazyLock<Toolchain> = LazyLock::new(|| Toolchain::new(&HOME).unwrap());

/// A sandbox for each setting of the code generator.
pub static EVERY_TUNING: LazyLock<[Sandbox; 5]> = LazyLock::new(|| {
    let native = |optimize, copy_on_write| (optimize, copy_on_write, false);
    [native(true, true), native(true, false), native(false, true), native(false, false), (true, true, true)].map(
        |settings| {
            let mut tuning = Tuning::default();
            (tuning.optimize, tuning.copy_on_write, tuning.interpret) = settings;
            Sandbox::tuned(&HOME, tuning).unwrap()
        },
    )
});

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn options(change: impl FnOnce(&mut RunOptions)) -> RunOptions {
    let mut options = RunOptions::default();
    change(&mut options);
    options
}

pub fn program(submission: &Submission) -> Program {
    let module = TOOLCHAIN.build(submission).unwrap().unwrap_or_else(|error| panic!("{}", error.diagnostics()));
    module.load(&SANDBOX).unwrap()
}

pub fn c(source: &str) -> Program {
    self::source("test.c", source)
}

pub fn cpp(source: &str) -> Program {
    self::source("test.cpp", source)
}

pub fn source(name: &str, text: &str) -> Program {
    program(&Submission::from_source(name, text, None).unwrap())
}

/// A program from `tests/guests`.
pub fn guest(name: &str) -> Program {
    program(&Submission::from_path(repository("tests/guests").join(name), None).unwrap())
}

pub fn run(program: &Program) -> Outcome {
    program.run(&RunOptions::default()).unwrap()
}

/// The output of a run that must end well.
pub fn output(program: &Program, options: &RunOptions) -> String {
    let outcome = program.run(options).unwrap();
    assert_eq!(outcome.report.message, None, "{}", String::from_utf8_lossy(&outcome.stderr));
    String::from_utf8(outcome.stdout).unwrap()
}

pub fn answer(program: &Program, input: &str) -> String {
    output(program, &options(|it| it.stdin = Input::from_bytes(input)))
}

/// A script from `tests/guests` must print the same in the sandbox as with the host's `interpreter`.
pub fn assert_same_as_interpreter(interpreter: &str, name: &str) {
    let mut command = Command::new(interpreter);
    command.arg(repository("tests/guests").join(name)).env("LC_ALL", "en_US.UTF-8").env("TZ", "UTC");
    let native = command.env("PYTHONUTF8", "1").assert().success();
    assert_same_lines(&answer(&guest(name), ""), str::from_utf8(&native.get_output().stdout).unwrap());
}

/// Names the first line that differs, since the texts may be long.
pub fn assert_same_lines(ours: &str, expected: &str) {
    assert_eq!(ours.lines().zip(expected.lines()).enumerate().find(|(_, (ours, theirs))| ours != theirs), None);
    assert_eq!(ours.len(), expected.len());
}

pub fn without_host(mut report: Report) -> Report {
    report.host = None;
    report
}

/// The report of a module in text form, which must be the same under every setting of the code generator.
pub fn wat(text: &str, options: &RunOptions) -> Report {
    let reports = EVERY_TUNING.each_ref().map(|it| without_host(it.load(text).unwrap().run(options).unwrap().report));
    assert!(reports.iter().all(|report| *report == reports[0]), "{text}\n{reports:#?}");
    reports[0].clone()
}

/// Each file of one of the problems in `guests/problems`, by its path from there.
pub fn problem_files(name: &str) -> Vec<(String, String)> {
    let root = repository("guests/problems");
    let files = walkdir::WalkDir::new(root.join(name)).into_iter().flatten().filter(|entry| entry.path().is_file());
    let named = |path: &Path| path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
    files.map(|entry| (named(entry.path()), std::fs::read_to_string(entry.path()).unwrap())).collect()
}

/// The files in a text that has a line `=== NAME` before each.
pub fn listing(text: &str) -> impl Iterator<Item = (&str, String)> {
    let files = text.split("\n=== ").skip(1).map(|part| part.split_once('\n').unwrap_or((part, "")));
    files.map(|(name, content)| (name, format!("{content}\n")))
}

pub fn zip_of(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        writer.start_file(name.as_ref(), zip::write::SimpleFileOptions::DEFAULT).unwrap();
        std::io::Write::write_all(&mut writer, content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Each submission of a report of `judge`, as its verdict and any score, such as `WA 2`.
pub fn grades(report: &serde_json::Value) -> Vec<String> {
    let shown = |grade: &serde_json::Value| {
        let score = grade["score"].as_f64().map(|score| format!(" {score}"));
        format!("{}{}", grade["verdict"].as_str().unwrap(), score.unwrap_or_default())
    };
    report["submissions"].as_array().unwrap().iter().map(shown).collect()
}

/// One key of each element of an array, as text.
pub fn column(array: &serde_json::Value, key: &str) -> Vec<String> {
    array.as_array().unwrap().iter().map(|element| element[key].as_str().unwrap_or_default().to_owned()).collect()
}

pub fn strip_hosts(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::Object(object) => {
            object.remove("host");
            object.values_mut().for_each(strip_hosts);
        }
        serde_json::Value::Array(array) => array.iter_mut().for_each(strip_hosts),
        _ => {}
    }
}

/// A folder to run the command in.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Desk(tempfile::tempdir().unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// With the files of a [`listing`].
    pub fn with_listing(self, text: &str) -> Self {
        listing(text).fold(self, |desk, (name, content)| desk.with(name, content))
    }

    /// With a copy of one of the problems in `guests/problems`.
    pub fn with_problem(self, name: &str) -> Self {
        problem_files(name).iter().fold(self, |desk, (path, content)| desk.with(path, content))
    }

    /// With a copy of one of the repository's folders, at the same path.
    pub fn with_folder(self, folder: &str) -> Self {
        let files = walkdir::WalkDir::new(repository(folder)).into_iter().flatten().filter(|it| it.path().is_file());
        files.fold(self, |desk, file| {
            let name = file.path().strip_prefix(repository("")).unwrap().to_str().unwrap().to_owned();
            desk.with(&name, std::fs::read(file.path()).unwrap())
        })
    }

    /// Runs the commands in a section of the guides. One may find fault with a submission, but none may fail.
    pub fn follow_guide(&self, title: &str) {
        let guides = std::fs::read_to_string(repository("docs/guides.md")).unwrap().replace("\\\n", "");
        let section = guides.split("\n## ").find(|section| section.starts_with(title)).unwrap();
        let commands: Vec<_> = section.lines().filter_map(|line| line.trim().strip_prefix("fuelgauge ")).collect();
        assert!(!commands.is_empty());
        for command in commands {
            let ended = self.command(command).output().unwrap();
            assert!(
                matches!(ended.status.code(), Some(0 | 1)),
                "{command}: {}",
                String::from_utf8_lossy(&ended.stderr)
            );
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command as a plain process, for tests that must not wait for it.
    pub fn process(&self, line: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_fuelgauge"));
        command.args(shlex::split(line).unwrap()).current_dir(&self.0).env("FUELGAUGE_HOME", HOME.path());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        Command::from_std(self.process(line))
    }

    /// The report that `--report -` gives, after checking the exit status.
    pub fn report(&self, line: &str, status: i32) -> serde_json::Value {
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        let ended = self.command(&format!("{command} --report - {rest}")).assert().code(status);
        serde_json::from_slice(&ended.get_output().stdout).unwrap()
    }

    pub fn refuses(&self, line: &str, cause: &str) {
        assert_refusal(&mut self.command(line), cause);
    }
}

/// The command must end with status 2 and one line that names `cause`.
pub fn assert_refusal(command: &mut Command, cause: &str) {
    let said = String::from_utf8_lossy(&command.assert().code(2).get_output().stderr).into_owned();
    let lines: Vec<_> =
        said.lines().filter(|line| !line.starts_with("setting up") && !line.starts_with("warning")).collect();
    assert!(matches!(lines[..], [line] if line.starts_with("error: ") && line.contains(cause)), "{cause}: {said}");
}

/// Starts a process, sends it Ctrl-C's signal once `ready` exists, and gives its exit code.
#[cfg(target_os = "linux")]
pub fn interrupt_when(mut process: std::process::Command, ready: &Path) -> Option<i32> {
    use std::process::Stdio;
    let mut child = process.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !ready.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::INT).unwrap();
    child.wait().unwrap().code()
}

/// Makes the host run short of something for this process and its children.
///
/// A write past a limit on the size of files then fails as on a full disk, where it would otherwise kill the writer.
#[cfg(unix)]
pub fn ration(process: &mut std::process::Command, resource: rustix::process::Resource, amount: u64) {
    let apply = move || {
        // SAFETY: ignoring a signal touches no memory.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
        let limit = rustix::process::Rlimit { current: Some(amount), maximum: Some(amount) };
        Ok(rustix::process::setrlimit(resource, limit)?)
    };
    // SAFETY: the closure makes system calls only. It takes no lock and allocates nothing.
    unsafe { std::os::unix::process::CommandExt::pre_exec(process, apply) };
}
