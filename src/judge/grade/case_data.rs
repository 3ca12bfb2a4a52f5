//! A case's input and answer, as a submission is given them.

use crate::judge::package::Blob;
use crate::judge::problem::{Case, Problem};
use crate::model::digest::sha256;
use crate::model::error::Error;
use crate::model::files::Files;
use crate::model::text::unmarked_bytes;
use crate::model::units::Bytes;
use crate::sandbox::Input;
use bstr::ByteSlice;
use std::sync::Arc;

pub(in crate::judge) const MAX_DATA: Bytes = Bytes::gib(1);

/// A case's files, in memory.
pub(super) struct CaseData {
    pub input: PassInput,
    pub answer: Arc<Vec<u8>>,
    /// The answer as it was saved, if that is different.
    pub saved_answer: Option<Vec<u8>>,
    pub files: Files,
}

#[derive(Clone)]
pub(super) struct PassInput {
    pub stdin: Input,
    /// Kept only where a program opens the input by name, or a dialogue shows it.
    pub file: Arc<Vec<u8>>,
}

impl PassInput {
    pub(super) fn new(problem: &Problem, bytes: Vec<u8>) -> Self {
        let is_opened = problem.checker.is_some()
            || problem.interactor.is_some()
            || problem.input_file.is_some()
            || problem.ignores_prompts;
        PassInput {
            file: Arc::new(if is_opened { bytes.clone() } else { Vec::new() }),
            stdin: Input::from_bytes(bytes),
        }
    }
}

impl CaseData {
    pub(super) fn read(problem: &Problem, case: &Case) -> Result<Self, Error> {
        let (answer, saved_answer) =
            case.answer.as_ref().map(|it| read_data(problem, it)).transpose()?.unwrap_or_default();
        let data = Self::given(problem, case, read_data(problem, &case.input)?.0, answer)?;
        Ok(CaseData { saved_answer, ..data })
    }

    /// Another input and answer in the place of the case's own.
    pub(super) fn given(problem: &Problem, case: &Case, input: Vec<u8>, answer: Vec<u8>) -> Result<Self, Error> {
        let input = PassInput::new(problem, input);
        Ok(CaseData { input, answer: answer.into(), saved_answer: None, files: files_of(case)? })
    }
}

/// An input or an answer as it is judged, and as it was saved if that is different.
pub(in crate::judge) fn read_data(problem: &Problem, blob: &Blob) -> Result<(Vec<u8>, Option<Vec<u8>>), Error> {
    let saved = blob.read(MAX_DATA)?;
    Ok(match cleaned(&saved).filter(|_| !problem.verbatim) {
        Some(clean) => (clean, Some(saved)),
        None => (saved, None),
    })
}

pub(in crate::judge) fn files_of(case: &Case) -> Result<Files, Error> {
    let mut files = Files::new();
    case.files.iter().try_for_each(|(name, blob)| files.insert(name, blob.read(MAX_DATA)?))?;
    Ok(files)
}

/// A digest of all of a case's files, as they were saved.
pub(super) fn digest_of(case: &Case) -> Result<String, Error> {
    let digest = |blob: &Blob| blob.read(MAX_DATA).map(|content| sha256(&content));
    let answer = case.answer.as_ref().map(digest).transpose()?;
    Ok(format!("{:?}", (digest(&case.input)?, answer, files_of(case)?.digests())))
}

/// Text without a byte-order mark or CRLF, and with a last newline. `None` if it is so already, or is not text.
fn cleaned(saved: &[u8]) -> Option<Vec<u8>> {
    let may_be_marked = saved.first().is_some_and(|&first| first >= 0xef);
    if saved.is_empty() || (saved.ends_with(b"\n") && !may_be_marked && saved.find_byte(b'\r').is_none()) {
        return None;
    }
    let mut text = unmarked_bytes(saved).replace("\r\n", "\n");
    if !text.is_empty() && !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    text.find_byte(0).is_none().then_some(text)
}
