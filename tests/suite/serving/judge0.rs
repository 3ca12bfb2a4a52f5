//! Judge0's routes.

use super::*;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

fn in_c(source: &str, mut more: Value) -> Value {
    more["language_id"] = json!(50);
    more["source_code"] = json!(source);
    more
}

#[test]
fn each_ending_has_judge0s_status() {
    let (server, _desk) = server("");
    for (submission, status) in [
        (in_c(DOUBLE, json!({"stdin": "2", "expected_output": "4"})), 3),
        (in_c(DOUBLE, json!({"stdin": "2", "expected_output": "5"})), 4),
        (in_c("int main() { for (;;); }", json!({"cpu_time_limit": "0.01"})), 5),
        (in_c("int main( {", json!({})), 6),
        (in_c("int main() { return *(volatile int *)-4; }", json!({})), 7),
        (in_c("int puts(const char *); int main() { for (;;) puts(\"\"); }", json!({"max_file_size": 1})), 8),
        (in_c("volatile int zero; int main() { return 7 / zero; }", json!({})), 9),
        (in_c("void abort(void); int main() { abort(); }", json!({})), 10),
        (in_c("int main() { return N; }", json!({"compiler_options": "-O1 -DN=3 -Wall"})), 11),
        (json!({"language_id": 44, "source_code": "no module"}), 14),
    ] {
        let (code, reply) = server.post("/submissions/?wait=true", &submission);
        assert_eq!((code, &reply["status"]["id"]), (201, &json!(status)), "{reply}");
    }
}

#[test]
fn the_system_information_has_the_names_that_lscpu_gives() {
    assert_eq!(server("--jobs 0").0.get("/system_info")["Byte Order"], "Little Endian");
}

#[test]
fn warnings_come_with_the_compilers_messages() {
    let (server, _desk) = server("");
    let source = "#include <stdio.h>\nint main() { printf(\"%d %d\", getchar(), getchar()); }";
    let (_, reply) = server.post("/submissions?wait=true", &in_c(source, json!({})));
    assert!(reply["compile_output"].as_str().unwrap().contains(":2: this call depends on the order"), "{reply}");
    let (_, reply) = server.post("/submissions?wait=true", &in_c("int main() {}", json!({})));
    assert_eq!(reply["compile_output"], Value::Null);
}

#[test]
fn files_base64_and_fields_work_together() {
    let (server, _desk) = server("");
    let source = "#include <stdio.h>\n#include \"a.h\"\nint main(int, char **v) { printf(\"\\xff%c%d%s\", fgetc(fopen(\"d\", \"r\")), A, v[1]); }";
    let files = BASE64_STANDARD.encode(zip_of([("a.h", "#define A 7"), ("d", "x")]));
    let submission = json!({"language_id": 54, "source_code": BASE64_STANDARD.encode(source), "additional_files": files, "command_line_arguments": "'a b'"});
    let (_, reply) =
        server.post("/submissions?base64_encoded=true&wait=true&fields=token,stdout,time,memory,report", &submission);
    assert_eq!(reply["stdout"], BASE64_STANDARD.encode(b"\xffx7a b"), "{reply}");
    assert_eq!(reply["memory"], reply["report"]["memory_bytes"].as_u64().unwrap().div_ceil(1024));
    assert_eq!(reply["time"], "0.001");
    let path = format!("GET /submissions/{}", reply["token"].as_str().unwrap());
    assert_eq!(server.ask(&path, &[], "").0, 400);
    assert_eq!(server.ask(&format!("{path}?fields=nope"), &[], ""), (400, json!({"error": "invalid fields: [nope]"})));
}

#[test]
fn a_setting_that_cannot_be_honoured_is_refused_by_name() {
    let (server, _desk) = server("--jobs 0");
    assert_eq!(
        server.post("/submissions", &json!({"source_code": "x"})),
        (422, json!({"language_id": ["can't be blank"]}))
    );
    for (name, value) in [
        ("enable_network", json!(true)),
        ("cpu_time_limit", json!(99)),
        ("compiler_options", json!("-include /etc/passwd")),
        ("callback_url", json!(format!("{}/health", server.url))),
        ("additional_files", json!("bm8gemlw")),
    ] {
        let (status, faults) = server.post("/submissions", &in_c("x", json!({name: value})));
        assert_eq!((status, faults.as_object().unwrap().keys().collect::<Vec<_>>()), (422, vec![&name.to_owned()]));
    }
    let (status, replies) = server.post(
        "/submissions/batch",
        &json!({"submissions": [in_c("x", json!({})), {"language_id": 1, "source_code": "x"}]}),
    );
    assert_eq!((status, &replies[1]), (201, &json!({"language_id": ["language with id 1 doesn't exist"]})));
    let found = server
        .get(&format!("/submissions/batch?fields=status_id&tokens={},none", replies[0]["token"].as_str().unwrap()));
    assert_eq!(found, json!({"submissions": [{"status_id": 1}, null]}));
    assert_eq!(server.post("/submissions/batch", &json!({"submissions": vec![json!({}); 21]})).0, 400);
}

#[test]
fn a_callback_goes_to_a_named_host_and_follows_no_redirect() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let (server, _desk) = server(&format!("--callback-host {address}"));
    assert_eq!(server.post("/submissions", &in_c(DOUBLE, json!({"callback_url": server.url}))).0, 422);
    let (_, made) = server
        .post("/submissions", &in_c(DOUBLE, json!({"stdin": "4", "callback_url": format!("http://{address}/first")})));
    for answer in ["307 Moved\r\nLocation: /second", "200 OK"] {
        let mut reader = BufReader::new(listener.accept().unwrap().0);
        let head: Vec<_> = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let body: Value = serde_json::Deserializer::from_reader(&mut reader).into_iter().next().unwrap().unwrap();
        assert_eq!(
            (head[0].as_str(), &body["token"], &body["stdout"]),
            ("PUT /first HTTP/1.1", &made["token"], &json!("OAo="))
        );
        write!(reader.get_mut(), "HTTP/1.1 {answer}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n").unwrap();
    }
}

#[test]
fn what_judge0s_ide_and_hosted_clients_send_is_taken() {
    let (server, _desk) = server("");
    let flags = "-O3 -Wall -Wextra -Wold-style-cast -Wuseless-cast -Werror -Wfatal-errors -pedantic -pedantic-errors";
    let source =
        "#include <fstream>\nusing namespace std;\nint data[5], size;\nint main() { return !ifstream(\".env\"); }";
    let files = BASE64_STANDARD.encode(zip_of([(".env", ""), ("notes.cpp", "this is no program")]));
    let fields = [
        ("language_id", "54"),
        ("source_code", source),
        ("compiler_options", flags),
        ("additional_files", &files),
        ("cpu_time_limit", "0"),
    ];
    let parts = fields
        .map(|(name, value)| format!("--b\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n"));
    let kind = [("Content-Type", "multipart/form-data; boundary=b")];
    let (_, reply) = server.ask("POST /submissions?wait=true", &kind, parts.concat() + "--b--\r\n");
    assert_eq!(reply["status"]["id"], 3, "{reply}");

    let names = column(&server.get("/languages"), "name");
    assert_eq!(names.iter().collect::<std::collections::BTreeSet<_>>().len(), names.len());
    assert!([92, 93, 95, 100].iter().all(|id| server.get(&format!("/languages/{id}"))["id"] == *id));
}
