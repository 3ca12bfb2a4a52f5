use crate::support::*;
use std::process::Stdio;

#[test]
fn offline_the_message_says_what_to_do() {
    let desk = Desk::new().with("a.c", "int main(void) {}");
    let mut command = desk.command("run a.c");
    command.env("FUELGAUGE_HOME", desk.path("home")).env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", desk.path(""));
    assert_refusal(&mut command, "fuelgauge setup --from FILE");
    assert_refusal(command.env("PATH", ""), "pip is needed");
    let listing = desk.command("setup --list").env("FUELGAUGE_HOME", desk.path("home")).assert().success();
    let listing = String::from_utf8_lossy(&listing.get_output().stdout);
    let missing = listing.lines().filter(|line| line.contains(" missing ")).filter_map(|line| line.split(' ').next());
    let offered = fuelgauge::Language::ALL.iter().map(|language| language.name()).chain(["numpy", "pytest"]);
    assert!(missing.eq(offered), "{listing}");
}

#[test]
fn an_export_installs_without_pip_and_builds_the_same_module() {
    let source = "#include <bits/stdc++.h>\nint main() { std::vector<int> v{3, 1}; std::ranges::sort(v, [](int a, int b) { return a < b; }); assert(v.at(0)); }";
    let desk = Desk::new()
        .with("one/a.cpp", source)
        .with("two/other.cc", source)
        .with("bad.c", "int main(")
        .with("junk.zip", "junk");
    desk.command("setup --export all.zip").assert().success();
    let elsewhere = |line: &str| {
        let mut command = desk.process(line);
        command
            .env("FUELGAUGE_HOME", desk.path("other home"))
            .env("PATH", "")
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    };

    // One set-up is killed once it has begun to write, and two more then race.
    let mut killed = elsewhere("setup --from all.zip").spawn().unwrap();
    while !desk.path("other home/toolchains/zig-0.17.1.lock").exists() && killed.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    for mut racer in [(); 2].map(|()| elsewhere("setup --from all.zip").spawn().unwrap()) {
        assert!(racer.wait().unwrap().success());
    }

    desk.command("build one/a.cpp -o here.wasm").assert().success();
    assert!(elsewhere("build two/other.cc -o there.wasm").status().unwrap().success());
    assert!(std::fs::read(desk.path("here.wasm")).unwrap() == std::fs::read(desk.path("there.wasm")).unwrap());

    let heard = |line: &str| assert_cmd::Command::from_std(elsewhere(line));
    assert_refusal(&mut heard("setup --from junk.zip"), "cannot read junk.zip");
    let installed = walkdir::WalkDir::new(desk.path("other home/toolchains")).into_iter().flatten();
    for header in installed.filter(|entry| entry.file_name() == "stdio.h") {
        std::fs::remove_file(header.path()).unwrap();
    }
    assert_refusal(&mut heard("run bad.c"), "the toolchain is damaged");
}
