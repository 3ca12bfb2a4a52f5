//! Puts large outputs into a JSON answer as it is sent, so that a reader holds one part of them at a time.
//!
//! The answer is made with a marker in the place of each large output. A marker is a random string that no program
//! can know, and [`Splices::expand`] replaces it with the output's parts.

use super::service::{Service, blocking};
use super::store::{LargeOutput, Record};
use crate::host::shared::Shared;
use crate::job::BASE64;
use base64::Engine;
use bstr::ByteSlice;
use futures_util::stream::{self, Stream, StreamExt, TryStreamExt};
use std::io;
use std::sync::Arc;

/// The JSON value that an output becomes.
#[derive(Clone, Copy)]
pub(super) enum Encoding {
    /// A string. The output must be UTF-8.
    Text,
    /// A string in base64.
    Base64,
    /// `{"base64": "..."}`
    Base64Object,
}

/// The large outputs of one answer. Clones share them.
#[derive(Clone, Default)]
pub(super) struct Splices(Shared<Vec<Splice>>);

#[derive(Clone)]
struct Splice {
    marker: String,
    number: i64,
    round: i64,
    output: LargeOutput,
    encoding: Encoding,
}

enum Piece {
    Json(Vec<u8>),
    OutputPart(Splice, i64),
}

impl Splices {
    /// Gives the string that stands for `output` in the answer.
    pub(super) fn marker(&self, record: &Record, output: LargeOutput, encoding: Encoding) -> String {
        let marker = uuid::Uuid::new_v4().to_string();
        self.0.lock().push(Splice {
            marker: marker.clone(),
            number: record.number,
            round: record.round,
            output,
            encoding,
        });
        marker
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    /// The stream fails if the database does, or if the submission is deleted or queued again meanwhile.
    pub(super) fn expand(&self, service: Arc<Service>, json: &[u8]) -> impl Stream<Item = io::Result<Vec<u8>>> + use<> {
        stream::iter(self.pieces(json)).then(move |piece| piece.content(service.clone()))
    }

    /// Like [`Splices::expand`], for an answer that is needed whole.
    pub(super) async fn expand_whole(&self, service: Arc<Service>, json: &[u8]) -> io::Result<Vec<u8>> {
        self.expand(service, json).try_concat().await
    }

    fn pieces(&self, json: &[u8]) -> Vec<Piece> {
        let splices = self.0.lock();
        let place = |splice| Some((json.find(Splice::quoted_marker(splice))?, splice));
        let mut places: Vec<_> = splices.iter().filter_map(place).collect();
        places.sort_by_key(|(start, _)| *start);
        let mut pieces = Vec::new();
        let mut end = 0;
        for (start, splice) in places {
            let [opening, closing] = splice.encoding.delimiters();
            pieces.push(Piece::Json([&json[end..start], opening.as_bytes()].concat()));
            pieces.extend(splice.output.parts.clone().map(|part| Piece::OutputPart(splice.clone(), part)));
            pieces.push(Piece::Json(closing.into()));
            end = start + splice.quoted_marker().len();
        }
        pieces.push(Piece::Json(json[end..].to_vec()));
        pieces
    }
}

impl Splice {
    fn quoted_marker(&self) -> String {
        format!("\"{}\"", self.marker)
    }
}

impl Piece {
    async fn content(self, service: Arc<Service>) -> io::Result<Vec<u8>> {
        match self {
            Piece::Json(json) => Ok(json),
            Piece::OutputPart(Splice { number, round, encoding, .. }, part) => {
                let found = service.store.output_part(number, round, part).await;
                let content = found.map_err(|outage| io::Error::other(outage.cause))?.ok_or(io::ErrorKind::NotFound)?;
                Ok(blocking(move || encoding.encode(&content)).await)
            }
        }
    }
}

impl Encoding {
    fn delimiters(self) -> [&'static str; 2] {
        match self {
            Encoding::Text | Encoding::Base64 => ["\"", "\""],
            Encoding::Base64Object => ["{\"base64\":\"", "\"}"],
        }
    }

    fn encode(self, part: &[u8]) -> Vec<u8> {
        let Encoding::Text = self else { return BASE64.encode(part).into_bytes() };
        let mut json = Vec::new();
        for chunk in part.utf8_chunks() {
            let quoted = serde_json::to_vec(chunk.valid()).expect("text is plain data");
            json.extend_from_slice(&quoted[1..quoted.len() - 1]);
            // These bytes are of a character that lies in two parts. JSON escapes no such character.
            json.extend_from_slice(chunk.invalid());
        }
        json
    }
}
