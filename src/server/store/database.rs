//! Connections and transactions, and the macros with which one query serves both databases.

use crate::model::error::{During, Error, Result};
use crate::server::options::Database;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use sqlx::migrate::Migrator;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use sqlx::{PgPool, Postgres, Sqlite, SqlitePool};
use std::any::Any;
use std::path::Path;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(10);
const CONNECTIONS: u32 = 8;
const SQLITE_READERS: u32 = 4;
/// apalis keeps the list of its own migrations in sqlx's usual table.
const MIGRATIONS_TABLE: &str = "fuelgauge_migrations";
/// SQLite's `FULL`, `TOOBIG` and `IOERR_WRITE`, and PostgreSQL's `disk_full` and `program_limit_exceeded`.
const OUT_OF_SPACE: [&str; 5] = ["13", "18", "778", "53100", "54000"];
const SQLITE_NOW: &str = "SELECT CAST(unixepoch('subsec') * 1000 AS INTEGER)";
const POSTGRES_NOW: &str = "SELECT floor(extract(epoch FROM now()) * 1000)::BIGINT";
const POSTGRES_SETTINGS: [(&str, &str); 2] = [
    // A process that hangs inside a transaction would keep its jobs from being taken over.
    ("idle_in_transaction_session_timeout", "10s"),
    // A locked table would otherwise hold every request for as long as the lock lasts.
    ("lock_timeout", "5s"),
];

/// The database failed or cannot be reached. The same request may succeed later.
#[derive(Clone, Debug)]
pub(in crate::server) struct Outage {
    pub cause: String,
    /// Whether a write failed for lack of space, so that a smaller one might succeed.
    pub is_out_of_space: bool,
}

impl Outage {
    pub(in crate::server) fn new(cause: &str) -> Self {
        Outage { cause: cause.into(), is_out_of_space: false }
    }
}

impl<E: std::error::Error + 'static> From<E> for Outage {
    fn from(error: E) -> Self {
        let code =
            (&error as &dyn Any).downcast_ref().and_then(sqlx::Error::as_database_error).and_then(|it| it.code());
        Outage { cause: error.to_string(), is_out_of_space: code.is_some_and(|code| OUT_OF_SPACE.contains(&&*code)) }
    }
}

pub(in crate::server) type Stored<T> = Result<T, Outage>;

pub(in crate::server) enum Store {
    /// SQLite allows one writer at a time, and the others sleep and try again in no order. With a pool of one
    /// connection for writing, this process's writers wait in turn instead.
    Sqlite {
        readers: SqlitePool,
        writer: SqlitePool,
    },
    Postgres(PgPool),
}

pub(super) enum Transaction {
    Sqlite(sqlx::Transaction<'static, Sqlite>),
    Postgres(sqlx::Transaction<'static, Postgres>),
}

/// Whether a commit waits for the disk.
#[derive(Clone, Copy)]
pub(super) enum Durability {
    /// The transaction outlasts a power cut.
    Kept,
    /// A power cut may undo it. That is harmless where the work is then done again with the same result.
    Repeatable,
}

macro_rules! read {
    ($store:expr, |$pool:ident| $query:expr) => {
        match $store {
            $crate::server::store::database::Store::Sqlite { readers: $pool, .. } => $query,
            $crate::server::store::database::Store::Postgres($pool) => $query,
        }
    };
}

macro_rules! within {
    ($transaction:expr, |$connection:ident| $query:expr) => {
        match &mut $transaction {
            $crate::server::store::database::Transaction::Sqlite(open) => {
                let $connection = &mut **open;
                $query
            }
            $crate::server::store::database::Transaction::Postgres(open) => {
                let $connection = &mut **open;
                $query
            }
        }
    };
}

/// Runs a statement in a transaction, and gives the number of rows that it changed.
macro_rules! change {
    ($transaction:expr, $statement:expr $(, $value:expr)*) => {
        $crate::server::store::database::within!($transaction, |connection| {
            sqlx::query($statement)$(.bind($value))*.execute(connection).await?.rows_affected()
        })
    };
}

pub(super) use {change, read, within};

impl Store {
    /// Opens the database, and brings its schema up to date.
    pub(in crate::server) async fn open(database: &Database) -> Result<Self> {
        let opened = match database {
            Database::Sqlite(path) => {
                let _alone = lock_beside(path)?;
                Self::open_sqlite(path).await
            }
            Database::Postgres(url) => Self::open_postgres(url).await,
        };
        opened.map_err(|Outage { cause, .. }| Error::Host(format!("cannot open the database {database}: {cause}")))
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
        // With this index of apalis's, SQLite reads every task that a worker has ever had whenever it finishes one.
        sqlx::query("DROP INDEX IF EXISTS LIdx").execute(&writer).await?;
        migrate(sqlx::migrate!("src/server/store/migrations/sqlite"), &writer).await?;
        Ok(Store::Sqlite { readers: pool(SQLITE_READERS).await?, writer })
    }

    async fn open_postgres(url: &str) -> Stored<Self> {
        let options = url.parse::<PgConnectOptions>()?.options(POSTGRES_SETTINGS);
        // The pool would try again until its time is up, and then hide the cause.
        drop(sqlx::ConnectOptions::connect(&options).await?);
        let pool = PgPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(PATIENCE);
        let pool = pool.connect_with(options).await?;
        PostgresStorage::migrations().run(&pool).await?;
        migrate(sqlx::migrate!("src/server/store/migrations/postgres"), &pool).await?;
        Ok(Store::Postgres(pool))
    }

    pub(super) async fn begin(&self, durability: Durability) -> Stored<Transaction> {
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

    /// As [`Transaction::now_ms`].
    pub(super) async fn now_ms(&self) -> Stored<i64> {
        Ok(match self {
            Store::Sqlite { readers, .. } => sqlx::query_scalar(SQLITE_NOW).fetch_one(readers).await?,
            Store::Postgres(pool) => sqlx::query_scalar(POSTGRES_NOW).fetch_one(pool).await?,
        })
    }

    /// For SQLite, this folds the write-ahead log into the database's file.
    pub(in crate::server) async fn close(&self) {
        read!(self, |pool| pool.close().await);
        if let Store::Sqlite { writer, .. } = self {
            writer.close().await;
        }
    }
}

impl Transaction {
    /// Milliseconds since 1970 by the database's clock, which is the same for every process.
    pub(super) async fn now_ms(&mut self) -> Stored<i64> {
        Ok(match self {
            Transaction::Sqlite(open) => sqlx::query_scalar(SQLITE_NOW).fetch_one(&mut **open).await?,
            Transaction::Postgres(open) => sqlx::query_scalar(POSTGRES_NOW).fetch_one(&mut **open).await?,
        })
    }

    pub(super) async fn commit(self) -> Stored<()> {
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
        Err(sqlx::migrate::MigrateError::VersionMissing(_)) => Err(Outage::new("it is from a later fuelgauge")),
        result => Ok(result?),
    }
}

/// SQLite has no lock for migrations, and processes may start together.
fn lock_beside(path: &Path) -> Result<std::fs::File> {
    let folder = path.parent().unwrap_or(path);
    let lock = path.with_added_extension("lock");
    let mut folders = std::fs::DirBuilder::new();
    // It holds secret test data.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(folder).during("create", folder)?;
    let file = std::fs::File::create(&lock).during("create", &lock)?;
    file.lock().map(|()| file).during("lock", &lock)
}
