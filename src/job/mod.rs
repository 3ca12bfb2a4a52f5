//! The one description of work that the command line, `batch` and the server share, and its runner.
//!
//! A [`JobDocument`] is what a user wrote. Checking it gives a [`Job`](work::Job), and a [`Runner`] turns that into
//! a [`JobResult`].

mod checking;
mod data;
mod document;
mod result;
mod runner;
mod work;

pub(crate) use data::Data;
#[cfg(feature = "server")]
pub(crate) use data::{BASE64, from_base64};
pub(crate) use document::JobDocument;
pub(crate) use result::JobResult;
pub(crate) use runner::{JobContext, Runner};
#[cfg(feature = "cli")]
pub(crate) use work::Grading;
