//! Learners and their keys. A key is long and random, so a plain digest keeps it safe.

use super::database::{Durability, Store, Stored, change, read};
use crate::model::digest::sha256;

const LONGEST_NAME: usize = 200;

#[derive(sqlx::FromRow)]
pub(in crate::server) struct LearnerRow {
    pub name: String,
    pub issued_ms: i64,
}

impl LearnerRow {
    pub(in crate::server) fn is_name(text: &str) -> bool {
        (1..=LONGEST_NAME).contains(&text.chars().count()) && text.trim() == text && !text.contains(char::is_control)
    }
}

impl Store {
    /// Each is a name and its new key, which takes the place of any earlier one.
    pub(in crate::server) async fn put_keys(&self, keys: &[(String, String)]) -> Stored<()> {
        let statement = "INSERT INTO learners (name, key_sha256, issued_ms) VALUES ($1, $2, $3)
            ON CONFLICT (name) DO UPDATE SET key_sha256 = excluded.key_sha256, issued_ms = excluded.issued_ms";
        let mut transaction = self.begin(Durability::Kept).await?;
        let now_ms = transaction.now_ms().await?;
        for (name, key) in keys {
            change!(transaction, statement, name, sha256(key.as_bytes()), now_ms);
        }
        transaction.commit().await
    }

    pub(in crate::server) async fn holder_of(&self, key: &str) -> Stored<Option<String>> {
        let query = "SELECT name FROM learners WHERE key_sha256 = $1";
        Ok(read!(self, |pool| sqlx::query_scalar(query).bind(sha256(key.as_bytes())).fetch_optional(pool).await?))
    }

    pub(in crate::server) async fn learners(&self) -> Stored<Vec<LearnerRow>> {
        let query = "SELECT name, issued_ms FROM learners ORDER BY name";
        Ok(read!(self, |pool| sqlx::query_as(query).fetch_all(pool).await?))
    }

    /// Says whether there was a key.
    pub(in crate::server) async fn revoke(&self, name: &str) -> Stored<bool> {
        let mut transaction = self.begin(Durability::Kept).await?;
        let removed = change!(transaction, "DELETE FROM learners WHERE name = $1", name);
        transaction.commit().await.map(|()| removed > 0)
    }
}
