//! Problems, kept as the zips that they came in.

use super::database::{Durability, Store, Stored, change, read};
use serde::Serialize;

/// A problem that can be submitted to.
#[derive(Serialize, sqlx::FromRow, utoipa::ToSchema)]
#[schema(as = Problem)]
pub(in crate::server) struct ProblemRow {
    pub name: String,
    /// New with each upload.
    pub revision: String,
    /// How many test cases it has.
    pub cases: i64,
}

impl ProblemRow {
    pub(in crate::server) fn is_name(text: &str) -> bool {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
        text.len() <= 64 && text.starts_with(|first: char| first.is_ascii_alphanumeric()) && text.chars().all(is_plain)
    }
}

impl Store {
    pub(in crate::server) async fn put_problem(&self, problem: &ProblemRow, package: &[u8]) -> Stored<()> {
        let statement = "INSERT INTO problems (name, revision, cases, package) VALUES ($1, $2, $3, $4)
            ON CONFLICT (name) DO UPDATE
            SET revision = excluded.revision, cases = excluded.cases, package = excluded.package";
        let mut transaction = self.begin(Durability::Kept).await?;
        change!(transaction, statement, &problem.name, &problem.revision, problem.cases, package);
        transaction.commit().await
    }

    pub(in crate::server) async fn problems(&self) -> Stored<Vec<ProblemRow>> {
        let query = "SELECT name, revision, cases FROM problems ORDER BY name";
        Ok(read!(self, |pool| sqlx::query_as(query).fetch_all(pool).await?))
    }

    pub(in crate::server) async fn problem(&self, name: &str) -> Stored<Option<ProblemRow>> {
        if !ProblemRow::is_name(name) {
            return Ok(None);
        }
        let query = "SELECT name, revision, cases FROM problems WHERE name = $1";
        Ok(read!(self, |pool| sqlx::query_as(query).bind(name).fetch_optional(pool).await?))
    }

    pub(in crate::server) async fn package(&self, name: &str) -> Stored<Option<Vec<u8>>> {
        let query = "SELECT package FROM problems WHERE name = $1";
        Ok(read!(self, |pool| sqlx::query_scalar(query).bind(name).fetch_optional(pool).await?))
    }

    pub(in crate::server) async fn delete_problem(&self, problem: &ProblemRow) -> Stored<()> {
        let mut transaction = self.begin(Durability::Kept).await?;
        change!(transaction, "DELETE FROM problems WHERE name = $1", &problem.name);
        transaction.commit().await
    }
}
