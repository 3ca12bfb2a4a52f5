//! A result as the database keeps it: JSON, and beside that any large output as plain bytes in parts.
//!
//! JSON can take six bytes for one byte of output, and a reader would have to hold all of it at once.

use super::database::{Store, Stored, Transaction, change, read, within};
use super::rows::{ROWS_AT_ONCE, statement_for_rows};
use super::tasks::Ticket;
use crate::job::{Data, JobResult};
use crate::judge::Verdict;
use crate::model::units::Bytes;
use serde::{Deserialize, Serialize};
use std::ops::Range;

const LARGEST_IN_JSON: usize = 64 << 10;
/// A multiple of three, so that each part can be put into base64 by itself.
const PART_SIZE: usize = 192 << 10;

/// What the column `result` holds.
#[derive(Serialize, Deserialize)]
pub(in crate::server) struct StoredResult {
    /// It lacks the outputs that are large.
    #[serde(flatten)]
    pub result: JobResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub large_stdout: Option<LargeOutput>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub large_stderr: Option<LargeOutput>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::server) struct LargeOutput {
    /// Its rows in the table `output_parts`.
    pub parts: Range<i64>,
    pub is_utf8: bool,
}

/// A result that is ready to be stored.
pub(in crate::server) struct NewResult {
    verdict: Verdict,
    json: String,
    large_outputs: Vec<Vec<u8>>,
}

impl NewResult {
    pub(in crate::server) fn of(mut result: JobResult) -> Self {
        let verdict = result.verdict;
        let mut large_outputs = Vec::new();
        let mut next_part = 0;
        let [large_stdout, large_stderr] = [&mut result.stdout, &mut result.stderr].map(|output| {
            let Data(content) = output.take_if(|output| output.0.len() > LARGEST_IN_JSON)?;
            let parts = next_part..next_part + content.len().div_ceil(PART_SIZE) as i64;
            let is_utf8 = str::from_utf8(&content).is_ok();
            next_part = parts.end;
            large_outputs.push(content);
            Some(LargeOutput { parts, is_utf8 })
        });
        let stored = StoredResult { result, large_stdout, large_stderr };
        NewResult { verdict, json: serde_json::to_string(&stored).expect("a result is plain data"), large_outputs }
    }

    pub(in crate::server) fn size(&self) -> Bytes {
        Bytes((self.json.len() + self.large_outputs.iter().map(Vec::len).sum::<usize>()) as u64)
    }

    /// A fault with this `message`, for the same job.
    pub(in crate::server) fn as_fault(&self, message: String) -> Self {
        let id = serde_json::from_str::<JobResult>(&self.json).ok().and_then(|result| result.id);
        NewResult::of(JobResult::fault(id, message))
    }
}

impl Transaction {
    /// Only the first result of a round is stored.
    pub(super) async fn store_results(&mut self, results: &[(Ticket, &NewResult)], now_ms: i64) -> Stored<()> {
        let (small, large): (Vec<_>, Vec<_>) = results.iter().partition(|(_, result)| result.large_outputs.is_empty());
        for group in small.chunks(ROWS_AT_ONCE) {
            self.mark_done(group, now_ms).await?;
        }
        for (ticket, result) in large {
            if self.mark_done(&[(ticket, result)], now_ms).await? > 0 {
                self.store_large_outputs(ticket, result).await?;
            }
        }
        Ok(())
    }

    /// Says how many had no result yet. A client's address is needed no longer, so it is forgotten.
    async fn mark_done(&mut self, group: &[(Ticket, &NewResult)], now_ms: i64) -> Stored<u64> {
        let template =
            "WITH given (given_number, given_round, given_verdict, given_result, given_ms) AS (VALUES {rows})
            UPDATE submissions SET state = 'done', verdict = given_verdict, result = given_result,
                finished_ms = given_ms, progress = NULL, client = NULL
            FROM given WHERE number = given_number AND round = given_round AND state <> 'done'";
        Ok(within!(*self, |connection| {
            let mut query = sqlx::query(statement_for_rows(template, group.len(), 5));
            for (Ticket { number, round, .. }, NewResult { verdict, json, .. }) in group {
                query = query.bind(number).bind(round).bind(verdict.to_string()).bind(json).bind(now_ms);
            }
            query.execute(connection).await?.rows_affected()
        }))
    }

    async fn store_large_outputs(&mut self, ticket: Ticket, result: &NewResult) -> Stored<()> {
        let Ticket { number, round, .. } = ticket;
        let parts: Vec<_> = result.large_outputs.iter().flat_map(|output| output.chunks(PART_SIZE)).collect();
        for (part, content) in parts.into_iter().enumerate() {
            let statement = "INSERT INTO output_parts (number, round, part, content) VALUES ($1, $2, $3, $4)";
            change!(*self, statement, number, round, part as i64, content);
        }
        Ok(())
    }
}

impl Store {
    /// There is none once the submission has been deleted or queued again.
    pub(in crate::server) async fn output_part(&self, number: i64, round: i64, part: i64) -> Stored<Option<Vec<u8>>> {
        let query = "SELECT content FROM output_parts WHERE number = $1 AND round = $2 AND part = $3";
        Ok(read!(self, |pool| sqlx::query_scalar(query)
            .bind(number)
            .bind(round)
            .bind(part)
            .fetch_optional(pool)
            .await?))
    }
}
