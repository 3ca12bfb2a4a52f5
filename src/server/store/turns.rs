//! The order of the queue. Clients take turns, so that many submissions from one do not hold up another.

use std::collections::HashMap;

/// One client's submissions that wait for a worker.
#[derive(sqlx::FromRow)]
pub(super) struct Backlog {
    pub client: Option<String>,
    pub first_turn: i64,
    pub last_turn: i64,
}

/// Gives each new submission its turn. A lower turn is served first.
pub(super) struct Turns {
    /// The turn that is being served. Nothing new joins it, so it comes to an end however much arrives.
    current: i64,
    last_of_client: HashMap<Option<String>, i64>,
}

impl Turns {
    pub(super) fn after(backlogs: Vec<Backlog>) -> Self {
        let current = backlogs.iter().map(|backlog| backlog.first_turn).min().unwrap_or(0);
        let last_of_client = backlogs.into_iter().map(|backlog| (backlog.client, backlog.last_turn)).collect();
        Turns { current, last_of_client }
    }

    pub(super) fn next(&mut self, client: &str) -> i64 {
        let last = self.last_of_client.entry(Some(client.to_owned())).or_insert(self.current);
        *last += 1;
        *last
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_client_joins_the_next_turn_and_a_busy_one_goes_behind_itself() {
        let mut turns = Turns::after(vec![Backlog { client: Some("busy".into()), first_turn: 7, last_turn: 500 }]);
        assert_eq!(["new", "busy", "new", "other"].map(|client| turns.next(client)), [8, 501, 9, 8]);
    }
}
