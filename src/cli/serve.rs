//! `fuelgauge serve` and `fuelgauge worker`

use super::{Exit, on_ctrl_c};
use crate::model::amount::parse_duration;
use crate::server::{self, Database, Options};
use crate::{Bytes, CostModel, Home, Progress, Sandbox, Toolchain};
use anyhow::{Context, Result};
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Judge over HTTP: Judge0's API, our own, and a web page
#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on [default: 127.0.0.1:2358]
    #[arg(long, value_name = "HOST:PORT", value_parser = address)]
    listen: Option<SocketAddr>,
    /// What every client must send
    #[arg(long, env = "FUELGAUGE_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// What uploads problems, lists, grades again, and sees secret data
    #[arg(long, value_name = "TOKEN", env = "FUELGAUGE_ADMIN_TOKEN", hide_env_values = true)]
    admin_token: Option<String>,
    /// Listen beyond loopback without a token
    #[arg(long)]
    public: bool,
    /// Let the pages of this site, such as https://example.org, call the server and embed its page; * is every site
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',')]
    allow_origin: Vec<String>,
    /// Allow callbacks to this host
    #[arg(long, value_name = "HOST[:PORT]", value_delimiter = ',')]
    callback_host: Vec<String>,
    /// Delete results this long after they end, such as 30d [default: keep them]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    expire: Option<Duration>,
    #[command(flatten)]
    bounds: Bounds,
    #[command(flatten)]
    work: WorkFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Bounds")]
struct Bounds {
    /// Unfinished submissions [default: 1000]
    #[arg(long, value_name = "N")]
    max_queue: Option<u32>,
    /// Unfinished submissions of one learner [default: 1]
    #[arg(long, value_name = "N")]
    learner_jobs: Option<u32>,
    /// Submissions of one learner in a minute [default: 20]
    #[arg(long, value_name = "N")]
    learner_rate: Option<u32>,
    /// A request's body [default: 8MiB]
    #[arg(long, value_name = "SIZE")]
    max_body: Option<Bytes>,
    /// A problem's zip [default: 256MiB]
    #[arg(long, value_name = "SIZE")]
    max_problem: Option<Bytes>,
    /// The time limit that a submitter asks for [default: 15s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    max_time: Option<Duration>,
    /// The memory limit that a submitter asks for [default: 512MiB]
    #[arg(long, value_name = "SIZE")]
    max_memory: Option<Bytes>,
    /// The output limit that a submitter asks for [default: 16MiB]
    #[arg(long, value_name = "SIZE")]
    max_output: Option<Bytes>,
    /// The cost models that a submitter may ask for [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    cost_models: Option<Vec<CostModel>>,
    /// A Python package that a submitter may ask for [default: none]
    #[arg(long, value_name = "NAME==VERSION", value_delimiter = ',')]
    python_package: Vec<String>,
}

/// Run the jobs that `serve` has queued in a shared database
#[derive(clap::Args)]
pub struct Worker {
    /// Offer /health, /ready and /metrics at this address
    #[arg(long, value_name = "HOST:PORT", value_parser = address)]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    work: WorkFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Working")]
struct WorkFlags {
    /// sqlite://PATH or postgres://... [default: fuelgauge/server.db in the user's data folder]
    #[arg(long, value_name = "URL", env = "FUELGAUGE_DATABASE", hide_env_values = true)]
    database: Option<String>,
    /// Jobs at a time; 0 leaves them to other processes [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<u16>,
    /// The most that the limits of running guests may add up to [default: 8GiB]
    #[arg(long, value_name = "SIZE")]
    total_memory: Option<Bytes>,
    /// The real time that all runs of one job may take together [default: 10m]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    max_real_time: Option<Duration>,
    /// Take over the jobs of a worker that has been silent so long, from 3s to 28s [default: 15s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    takeover: Option<Duration>,
    /// How long a stop waits for running jobs [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    grace: Option<Duration>,
    /// Start even if compilers cannot be confined, and so can read your files
    #[arg(long)]
    unconfined: bool,
    /// error, warn, info (each job) or debug (each request)
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: Level,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("expected a host and a port, such as 127.0.0.1:2358")
}

impl Serve {
    pub fn execute(self) -> Result<Exit> {
        let mut options = self.work.options()?;
        let bounds = self.bounds;
        options.listen = self.listen.or(options.listen);
        options.token = self.token;
        options.admin_token = self.admin_token;
        options.public = self.public;
        options.origins = self.allow_origin;
        options.callback_hosts = self.callback_host;
        options.expire = self.expire;
        options.max_queue = bounds.max_queue.unwrap_or(options.max_queue);
        options.learner_jobs = bounds.learner_jobs.unwrap_or(options.learner_jobs);
        options.learner_rate = bounds.learner_rate.unwrap_or(options.learner_rate);
        options.max_body = bounds.max_body.unwrap_or(options.max_body);
        options.max_problem = bounds.max_problem.unwrap_or(options.max_problem);
        options.max_time = bounds.max_time.unwrap_or(options.max_time);
        options.max_memory = bounds.max_memory.unwrap_or(options.max_memory);
        options.max_output = bounds.max_output.unwrap_or(options.max_output);
        options.cost_models = bounds.cost_models.unwrap_or(options.cost_models);
        options.python_packages = bounds.python_package;
        self.work.run(options)
    }
}

impl Worker {
    pub fn execute(self) -> Result<Exit> {
        let mut options = self.work.options()?;
        anyhow::ensure!(options.jobs > 0, "a worker needs --jobs of at least 1");
        options.listen = self.listen;
        options.api = false;
        self.work.run(options)
    }
}

impl WorkFlags {
    fn options(&self) -> Result<Options> {
        // Not parsed by clap, whose message would show a password.
        let named = self.database.as_deref().map(str::parse).transpose().map_err(anyhow::Error::msg::<String>);
        let mut options = Options::new(named.context("--database")?.map_or_else(Database::in_data_folder, Ok)?);
        options.jobs = self.jobs.map_or(options.jobs, usize::from);
        options.total_memory = self.total_memory.unwrap_or(options.total_memory);
        options.max_real_time = self.max_real_time.unwrap_or(options.max_real_time);
        options.takeover = self.takeover.unwrap_or(options.takeover);
        options.grace = self.grace.unwrap_or(options.grace);
        options.unconfined = self.unconfined;
        Ok(options)
    }

    fn run(&self, options: Options) -> Result<Exit> {
        let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
        let levels = Targets::new().with_default(self.log.min(Level::ERROR)).with_target("fuelgauge", self.log);
        let lines = lines.with_writer(std::io::stderr).log_internal_errors(false);
        tracing_subscriber::registry().with(lines).with(levels).init();
        let home = Home::from_env()?;
        let toolchain = Toolchain::new(&home)?.with_progress(|progress| {
            if let Progress::Working { step, done: 0, .. } = progress {
                tracing::info!(step, "setting up");
            }
        });
        server::run(options, Sandbox::new(&home)?, toolchain, &on_ctrl_c()?)?;
        Ok(Exit::Success)
    }
}
