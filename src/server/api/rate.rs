//! How often a learner may submit. Each process counts for itself, so a submission that is stopped still counts.

use super::refusal::Refusal;
use crate::host::shared::Shared;
use axum::http::StatusCode;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const WINDOW: Duration = Duration::from_secs(60);

/// The submissions of the last minute, the oldest first.
#[derive(Clone, Default)]
pub(super) struct Rates(Shared<VecDeque<(Instant, String)>>);

impl Rates {
    pub(super) fn count(&self, learner: &str, most: u32) -> Result<(), Refusal> {
        let mut recent = self.0.lock();
        while recent.pop_front_if(|(time, _)| time.elapsed() >= WINDOW).is_some() {}
        let own: Vec<_> = recent.iter().filter(|(_, other)| other == learner).map(|(time, _)| *time).collect();
        if own.len() >= most as usize {
            let seconds = WINDOW.saturating_sub(own[0].elapsed()).as_secs() + 1;
            let cause = format!("the limit is {most} submissions in a minute; try again in {seconds} s");
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause));
        }
        recent.push_back((Instant::now(), learner.to_owned()));
        Ok(())
    }
}
