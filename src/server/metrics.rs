//! What Prometheus is told. The queue's figures are the whole database's, and the rest this process's.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

type Labels<const N: usize> = [(&'static str, String); N];

pub(super) struct Metrics {
    registry: Registry,
    pub requests: Family<Labels<2>, Counter>,
    pub jobs: Family<Labels<1>, Counter>,
    pub job_seconds: Histogram,
    pub takeovers: Counter,
    pub failed_callbacks: Counter,
    pub queued: Gauge,
    pub running: Gauge,
}

impl Metrics {
    pub(super) fn new() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("fuelgauge");
        let seconds = exponential_buckets(0.001, 4.0, 10);
        let all = &mut registry;
        Metrics {
            requests: add(all, "requests", "Requests answered, by route and status", Family::default()),
            jobs: add(all, "jobs", "Jobs run, by verdict", Family::default()),
            job_seconds: add(all, "job_seconds", "Real time of a job, compiling included", Histogram::new(seconds)),
            takeovers: add(all, "takeovers", "Jobs taken from dead workers", Counter::default()),
            failed_callbacks: add(all, "failed_callbacks", "Callbacks that were given up", Counter::default()),
            queued: add(all, "queued", "New submissions that wait for a worker", Gauge::default()),
            running: add(all, "running", "New submissions that a worker has", Gauge::default()),
            registry,
        }
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("writing to memory cannot fail");
        text
    }
}
