//! A class is the submissions that came in one export. It has no row of its own.

use super::database::{Durability, Store, Stored, change, read};

#[derive(sqlx::FromRow)]
pub(in crate::server) struct ClassRow {
    pub id: String,
    pub problem: String,
    pub created_ms: i64,
    pub students: i64,
}

impl Store {
    /// The newest first.
    pub(in crate::server) async fn classes(&self) -> Stored<Vec<ClassRow>> {
        let query = "SELECT class AS id, min(problem) AS problem, min(created_ms) AS created_ms, count(*) AS students
            FROM labels JOIN submissions USING (number) WHERE class IS NOT NULL GROUP BY class ORDER BY min(number) DESC";
        Ok(read!(self, |pool| sqlx::query_as(query).fetch_all(pool).await?))
    }

    pub(in crate::server) async fn delete_class(&self, id: &str) -> Stored<()> {
        let mut transaction = self.begin(Durability::Kept).await?;
        change!(
            transaction,
            "DELETE FROM submissions WHERE number IN (SELECT number FROM labels WHERE class = $1)",
            id
        );
        transaction.commit().await
    }
}
