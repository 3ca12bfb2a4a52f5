//! Files that clients send once and then name in many jobs. A client sends one again if it has gone.

use super::database::{Durability, Store, Stored, change, read};
use crate::model::units::Bytes;

const CAPACITY: Bytes = Bytes::gib(1);
/// Even an empty file takes room.
const LEAST_SIZE: usize = 4096;

impl Store {
    /// The oldest files make room for it.
    pub(in crate::server) async fn put_support_file(&self, id: &str, content: &[u8]) -> Stored<()> {
        let put = "INSERT INTO support_files (id, stored_ms, size, content) VALUES ($1, $2, $3, $4) ON CONFLICT (id)
            DO UPDATE SET stored_ms = excluded.stored_ms, size = excluded.size, content = excluded.content";
        let trim = "DELETE FROM support_files WHERE id IN (SELECT id FROM (
                SELECT id, sum(size) OVER (ORDER BY stored_ms DESC, id) AS total FROM support_files
            ) AS newest_first WHERE total > $1)";
        let mut transaction = self.begin(Durability::Repeatable).await?;
        let now_ms = transaction.now_ms().await?;
        change!(transaction, put, id, now_ms, content.len().max(LEAST_SIZE) as i64, content);
        change!(transaction, trim, CAPACITY.0 as i64);
        transaction.commit().await
    }

    pub(in crate::server) async fn support_file(&self, id: &str) -> Stored<Option<Vec<u8>>> {
        let query = "SELECT content FROM support_files WHERE id = $1";
        Ok(read!(self, |pool| sqlx::query_scalar(query).bind(id).fetch_optional(pool).await?))
    }
}
