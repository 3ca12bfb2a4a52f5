//! Why a program could not be compiled.

#[derive(Debug, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Error {
    /// The program's own classes are at fault, so this is a compile error.
    #[error("{0}")]
    Program(String),
    /// The installed library cannot be read, or lacks something that the compiler needs.
    #[error("{0}")]
    Library(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
