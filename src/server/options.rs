//! What an operator chooses.

use crate::model::error::{Error, Result};
use crate::model::limits::{Limits, TimeLimit};
use crate::model::units::Bytes;
use crate::sandbox::CostModel;
use crate::toolchain::{Toolchain, python_pins};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;
use url::Url;

/// Above three heartbeats, and with one more heartbeat still within 30 s.
const TAKEOVER: std::ops::RangeInclusive<Duration> = Duration::from_secs(3)..=Duration::from_secs(28);

/// Where submissions, problems and the queue are kept.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Database {
    /// A file, which processes on one machine can share.
    Sqlite(PathBuf),
    /// A `postgres://` URL.
    Postgres(String),
}

impl Database {
    /// `fuelgauge/server.db` in the user's data folder.
    pub fn in_data_folder() -> Result<Self> {
        let folder =
            dirs::data_dir().ok_or_else(|| Error::Input("this user has no data folder: give --database".into()));
        Ok(Database::Sqlite(folder?.join("fuelgauge/server.db")))
    }
}

impl std::str::FromStr for Database {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once("://") {
            Some(("sqlite", path)) if !["", ":memory:"].contains(&path) => Ok(Database::Sqlite(path.into())),
            Some(("postgres" | "postgresql", _)) => Ok(Database::Postgres(text.into())),
            _ => Err("expected sqlite://PATH or postgres://...".into()),
        }
    }
}

/// Without any password.
impl std::fmt::Display for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Database::Sqlite(path) => write!(f, "sqlite://{}", path.display()),
            Database::Postgres(url) => match Url::parse(url) {
                Ok(url) => write!(f, "postgres://{}{}", url.host_str().unwrap_or_default(), url.path()),
                Err(_) => f.write_str("postgres://..."),
            },
        }
    }
}

/// The settings of one process. Each has a flag of `fuelgauge serve`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// Shared with the other processes.
    pub database: Database,
    /// By default port 2358 on loopback. With `None` there are no routes at all.
    pub listen: Option<SocketAddr>,
    /// Whether to take submissions. If not, only the routes for health and metrics are there.
    pub api: bool,
    /// What every client must send.
    pub token: Option<String>,
    /// What uploads problems, lists and grades again, and sees secret data.
    pub admin_token: Option<String>,
    /// Whether to listen beyond loopback without a `token`.
    pub public: bool,
    /// Sites whose pages may call the server, such as `https://example.org`, or `*` for all.
    pub origins: Vec<String>,
    /// Where callbacks may go, each as `HOST` or `HOST:PORT`.
    pub callback_hosts: Vec<String>,
    /// The most new submissions that may be unfinished. The default is 1,000.
    pub max_queue: u32,
    /// The most submissions of one learner that may be unfinished. The default is 1.
    pub learner_jobs: u32,
    /// The most submissions that one process takes from a learner in a minute. The default is 20.
    pub learner_rate: u32,
    /// The largest request, but for a problem's upload. The default is 8 MiB.
    pub max_body: Bytes,
    /// The largest zip of a problem. The default is 256 MiB.
    pub max_problem: Bytes,
    /// The highest time limit that a submitter may ask for. The default is 15 s.
    pub max_time: Duration,
    /// The highest memory limit that a submitter may ask for. The default is 512 MiB.
    pub max_memory: Bytes,
    /// The highest output limit that a submitter may ask for. The default is 16 MiB.
    pub max_output: Bytes,
    /// The cost models that a submitter may ask for. By default all. If the usual one is not among them, the first is
    /// used.
    pub cost_models: Vec<CostModel>,
    /// The Python packages that a submitter may ask for, each as `NAME==VERSION`. A problem may name any.
    pub python_packages: Vec<String>,
    /// The real time that all runs of one job may take together, after which it gets `JE`. The default is 10 minutes.
    pub max_real_time: Duration,
    /// How long a result is kept. By default for ever.
    pub expire: Option<Duration>,
    /// How many jobs this process runs at once, which may be none. By default one for each core.
    pub jobs: usize,
    /// The most that the limits of its running guests may add up to. The default is 8 GiB.
    pub total_memory: Bytes,
    /// After so long a silence a worker counts as dead: 3 to 28 s, and by default 15 s.
    pub takeover: Duration,
    /// How long a stop waits for running jobs. The default is 30 s.
    pub grace: Duration,
    /// Whether to run jobs even where compilers cannot be confined.
    pub unconfined: bool,
}

impl Options {
    /// The defaults.
    pub fn new(database: Database) -> Self {
        Options {
            database,
            listen: Some(([127, 0, 0, 1], 2358).into()),
            api: true,
            token: None,
            admin_token: None,
            public: false,
            origins: Vec::new(),
            callback_hosts: Vec::new(),
            max_queue: 1000,
            learner_jobs: 1,
            learner_rate: 20,
            max_body: Bytes::mib(8),
            max_problem: Bytes::mib(256),
            max_time: Duration::from_secs(15),
            max_memory: Bytes::mib(512),
            max_output: Bytes::mib(16),
            cost_models: CostModel::ALL.into(),
            python_packages: Vec::new(),
            max_real_time: Duration::from_secs(600),
            expire: None,
            jobs: crate::host::parallel::cores().get(),
            total_memory: Bytes::gib(8),
            takeover: Duration::from_secs(15),
            grace: Duration::from_secs(30),
            unconfined: false,
        }
    }

    /// Refuses what is unsafe or makes no sense, and spells origins as browsers do.
    pub(super) fn checked(mut self) -> Result<Self> {
        let is_exposed = self.listen.is_some_and(|address| !address.ip().is_loopback());
        let is_token = |token: &String| !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
        let faults = [
            (
                self.api && is_exposed && self.token.is_none() && !self.public,
                "an address beyond loopback needs --token, or --public to let anyone run code",
            ),
            (
                ![&self.token, &self.admin_token].into_iter().flatten().all(is_token),
                "a token must be ASCII without spaces, and not empty",
            ),
            (self.token.is_some() && self.token == self.admin_token, "--admin-token must differ from --token"),
            (
                self.jobs > 0 && !self.unconfined && !Toolchain::confines_compilers(),
                "this system cannot confine compilers, so a submission could read your files: \
                 use Linux with Landlock, or give --unconfined",
            ),
            (self.cost_models.is_empty(), "--cost-models must name at least one"),
            (self.learner_jobs == 0 || self.learner_rate == 0, "--learner-jobs and --learner-rate must be above 0"),
            (self.max_real_time.is_zero(), "--max-real-time must be above 0"),
            (!TAKEOVER.contains(&self.takeover), "--takeover must be between 3s and 28s"),
            (
                self.api && self.max_memory.0.saturating_add(self.max_output.0) > self.total_memory.0,
                "--total-memory must have room for --max-memory and --max-output together",
            ),
            (self.max_body.max(self.max_problem) > Bytes::mib(900), "a database holds no upload above 900 MiB"),
            (self.max_output > Bytes::mib(128), "a database holds no output above 128 MiB"),
        ];
        if let Some((_, cause)) = faults.into_iter().find(|(is_so, _)| *is_so) {
            return Err(Error::Input(cause.into()));
        }
        let time = TimeLimit::Time(self.max_time);
        let memory = self.max_memory;
        let output = self.max_output;
        Limits { time, memory, stack: None, output }.apply(CostModel::default())?;
        // One at a time, since an operator may offer two versions of a package.
        for package in &mut self.python_packages {
            *package = python_pins(std::slice::from_ref(package))?.concat();
        }
        for origin in self.origins.iter_mut().filter(|origin| *origin != "*") {
            let parsed = Url::parse(origin).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
            let refusal = || Error::Input(format!("{origin:?} is not an origin, such as https://example.org"));
            *origin = parsed.ok_or_else(refusal)?.ascii_serialization();
        }
        let is_host = |host: &&String| !host.contains(['/', '@', '*']) && Url::parse(&format!("http://{host}")).is_ok();
        match self.callback_hosts.iter().find(|host| !is_host(host)) {
            Some(host) => Err(Error::Input(format!("{host:?} is not a host, such as example.org or example.org:8080"))),
            None => Ok(self),
        }
    }
}

impl std::fmt::Debug for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options")
            .field("database", &self.database)
            .field("listen", &self.listen)
            .finish_non_exhaustive()
    }
}
