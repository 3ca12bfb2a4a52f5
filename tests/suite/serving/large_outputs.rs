//! A large output is stored as it is, and every route gives it back whole.

use super::postgres::Postgres;
use super::*;
use base64::prelude::{BASE64_STANDARD, Engine};

/// Its characters of three bytes lie across the parts that it is stored in.
const PIECE: &str = "\0€\"\n\u{1}";
const PIECES: usize = 300_000;
static BINARY: [u8; 70_001] = [0xff; 70_001];
const SOURCE: &str = r#"#include <stdio.h>
int main(void) {
    for (int i = 0; i < 300000; i++) fwrite("\0€\"\n\1", 1, 7, stdout);
    for (int i = 0; i < 70001; i++) fputc(255, stderr);
}"#;

fn assert_holds_outputs(submission: &Value) {
    assert!(submission["result"]["stdout"] == PIECE.repeat(PIECES));
    assert!(submission["result"]["stderr"] == json!({"base64": BASE64_STANDARD.encode(BINARY)}));
}

fn assert_every_route_gives_them(server: &Service) {
    let id = server.submit(&json!({"language": "c", "source": SOURCE}));
    assert_holds_outputs(&server.ended(&id));
    let events = server.get(&format!("/api/v1/submissions/{id}/events"));
    let done = events.as_str().unwrap().split_once("event: done\ndata: ").unwrap().1;
    assert_holds_outputs(&serde_json::from_str(done).unwrap());
    assert_eq!(server.ask(&format!("POST /api/v1/submissions/{id}/regrade"), &[ADMIN], "").0, 202);
    assert_holds_outputs(&server.ended(&id));

    let request = json!({"language_id": 50, "source_code": SOURCE, "max_file_size": 4096});
    let (_, created) = server.post("/submissions?wait=true&fields=token,stdout", &request);
    assert!(created["stdout"] == PIECE.repeat(PIECES));
    let token = created["token"].as_str().unwrap();
    assert_eq!(server.ask(&format!("GET /submissions/{token}"), &[], "").0, 400, "standard error is not text");
    let both = server.get(&format!("/submissions/batch?base64_encoded=true&tokens={token},{token}"));
    let (_, deleted) = server.ask(&format!("DELETE /submissions/{token}"), &[ADMIN], "");
    for reply in [&both["submissions"][0], &both["submissions"][1], &deleted] {
        assert!(reply["stdout"] == BASE64_STANDARD.encode(PIECE.repeat(PIECES)));
        assert!(reply["stderr"] == BASE64_STANDARD.encode(BINARY));
    }
}

#[test]
fn every_route_gives_large_outputs_from_sqlite() {
    assert_every_route_gives_them(&server("").0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn every_route_gives_large_outputs_from_postgres() {
    let cluster = Postgres::new();
    assert_every_route_gives_them(&server(&format!("--database {}", cluster.url())).0);
}

#[test]
fn an_output_takes_about_its_own_size_on_disk() {
    let (mut server, desk) = server("");
    assert_holds_outputs(&server.ended(&server.submit(&json!({"language": "c", "source": SOURCE}))));
    server.stop();
    let output = (PIECE.len() * PIECES + BINARY.len()) as u64;
    let stored = desk.path("server.db").metadata().unwrap().len();
    assert!((output..output * 5 / 4).contains(&stored), "{stored} bytes for {output}");
}
