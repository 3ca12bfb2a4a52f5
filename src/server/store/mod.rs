//! Submissions, problems and the queue, in SQLite or PostgreSQL. Each query is written once, for both.

mod problems;
mod queue;
mod submissions;
mod tasks;

pub(super) use problems::ProblemRow;
pub(super) use queue::{Assignment, Claim, Handover, WorkerName};
pub(super) use submissions::{Filter, NewSubmission, Record, State, Wanted};

use super::options::Database;
use crate::error::{During, Error, Result};
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use sqlx::migrate::Migrator;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use sqlx::{PgPool, Postgres, Sqlite, SqlitePool};
use std::path::Path;
use std::time::{Duration, SystemTime};

const PATIENCE: Duration = Duration::from_secs(10);
const CONNECTIONS: u32 = 8;
const SQLITE_READERS: u32 = 4;
/// apalis keeps the list of its own migrations in sqlx's usual table.
const MIGRATIONS_TABLE: &str = "fuelgauge_migrations";

/// The database failed or cannot be reached. The same request may succeed later.
#[derive(Debug)]
pub(super) struct Outage(pub String);

impl<E: std::error::Error> From<E> for Outage {
    fn from(error: E) -> Self {
        Outage(error.to_string())
    }
}

pub(super) type Stored<T> = Result<T, Outage>;

pub(super) enum Store {
    /// SQLite has one writer at a time, and waits for it by sleeping. A pool of one makes that a fair line.
    Sqlite {
        readers: SqlitePool,
        writer: SqlitePool,
    },
    Postgres(PgPool),
}

enum Transaction {
    Sqlite(sqlx::Transaction<'static, Sqlite>),
    Postgres(sqlx::Transaction<'static, Postgres>),
}

/// What a power cut may do to a transaction that has been committed.
#[derive(Clone, Copy)]
enum Durability {
    Kept,
    /// It may be undone, since the work would then be done again with the same result.
    Repeatable,
}

macro_rules! read {
    ($store:expr, |$pool:ident| $query:expr) => {
        match $store {
            $crate::server::store::Store::Sqlite { readers: $pool, .. } => $query,
            $crate::server::store::Store::Postgres($pool) => $query,
        }
    };
}

macro_rules! within {
    ($transaction:expr, |$connection:ident| $query:expr) => {
        match &mut $transaction {
            $crate::server::store::Transaction::Sqlite(open) => {
                let $connection = &mut **open;
                $query
            }
            $crate::server::store::Transaction::Postgres(open) => {
                let $connection = &mut **open;
                $query
            }
        }
    };
}

/// Runs a statement in a transaction, and gives the number of rows that it changed.
macro_rules! change {
    ($transaction:expr, $statement:expr $(, $value:expr)*) => {
        $crate::server::store::within!($transaction, |connection| {
            sqlx::query($statement)$(.bind($value))*.execute(connection).await?.rows_affected()
        })
    };
}

use {change, read, within};

impl Store {
    /// Opens the database, and brings its schema up to date.
    pub(super) async fn open(database: &Database) -> Result<Self> {
        let opened = match database {
            Database::Sqlite(path) => {
                let _alone = lock_beside(path)?;
                Self::open_sqlite(path).await
            }
            Database::Postgres(url) => Self::open_postgres(url).await,
        };
        opened.map_err(|Outage(cause)| Error::Host(format!("cannot open the database {database}: {cause}")))
    }

    async fn open_sqlite(path: &Path) -> Stored<Self> {
        let options = SqliteConnectOptions::new().filename(path).create_if_missing(true);
        let options = options.journal_mode(SqliteJournalMode::Wal).busy_timeout(PATIENCE);
        let pool = |size| {
            let pool = SqlitePoolOptions::new().max_connections(size).acquire_timeout(PATIENCE);
            pool.test_before_acquire(false).connect_with(options.clone())
        };
        let writer = pool(1).await?;
        SqliteStorage::migrations().run(&writer).await?;
        migrate(sqlx::migrate!("src/server/store/migrations/sqlite"), &writer).await?;
        Ok(Store::Sqlite { readers: pool(SQLITE_READERS).await?, writer })
    }

    async fn open_postgres(url: &str) -> Stored<Self> {
        // A process that hangs inside a transaction would keep its jobs from being taken over.
        let options = url.parse::<PgConnectOptions>()?.options([("idle_in_transaction_session_timeout", "10s")]);
        // The pool would try again until its time is up, and then hide the cause.
        drop(sqlx::ConnectOptions::connect(&options).await?);
        let pool = PgPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(PATIENCE);
        let pool = pool.connect_with(options).await?;
        PostgresStorage::migrations().run(&pool).await?;
        migrate(sqlx::migrate!("src/server/store/migrations/postgres"), &pool).await?;
        Ok(Store::Postgres(pool))
    }

    async fn begin(&self, durability: Durability) -> Stored<Transaction> {
        Ok(match (self, durability) {
            (Store::Sqlite { writer, .. }, Durability::Kept) => {
                Transaction::Sqlite(writer.begin_with("PRAGMA synchronous = FULL; BEGIN IMMEDIATE").await?)
            }
            (Store::Sqlite { writer, .. }, Durability::Repeatable) => {
                Transaction::Sqlite(writer.begin_with("PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE").await?)
            }
            (Store::Postgres(pool), _) => Transaction::Postgres(pool.begin().await?),
        })
    }

    /// For SQLite, this folds the write-ahead log into the database's file.
    pub(super) async fn close(&self) {
        read!(self, |pool| pool.close().await);
        if let Store::Sqlite { writer, .. } = self {
            writer.close().await;
        }
    }
}

impl Transaction {
    async fn commit(self) -> Stored<()> {
        match self {
            Transaction::Sqlite(open) => Ok(open.commit().await?),
            Transaction::Postgres(open) => Ok(open.commit().await?),
        }
    }
}

async fn migrate<Kind>(mut migrations: Migrator, pool: &sqlx::Pool<Kind>) -> Stored<()>
where
    Kind: sqlx::Database<Connection: sqlx::migrate::Migrate>,
{
    match migrations.dangerous_set_table_name(MIGRATIONS_TABLE).run(pool).await {
        Err(sqlx::migrate::MigrateError::VersionMissing(_)) => Err(Outage("it is from a later fuelgauge".into())),
        result => Ok(result?),
    }
}

/// SQLite has no lock for migrations, and processes may start together.
fn lock_beside(path: &Path) -> Result<std::fs::File> {
    let (folder, lock) = (path.parent().unwrap_or(path), path.with_added_extension("lock"));
    let mut folders = std::fs::DirBuilder::new();
    // It holds secret test data.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(folder).during("create", folder)?;
    let file = std::fs::File::create(&lock).during("create", &lock)?;
    file.lock().map(|()| file).during("lock", &lock)
}

pub(super) fn now_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}
