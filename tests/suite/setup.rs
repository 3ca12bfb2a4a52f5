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

fn printed(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

#[test]
fn the_list_says_what_is_lacking_and_how_to_get_it() {
    let desk = Desk::new();
    let mut command = desk.command("setup --list");
    command.env("FUELGAUGE_HOME", desk.path("home"));
    assert!(printed(&mut command).contains("ahead of first use: fuelgauge setup c cpp "));
    let listing = printed(command.env("PATH", ""));
    for advice in [
        "for c, cpp, python, javascript, typescript, numpy, pytest: pip is needed for a download: install Python 3",
        "for python, javascript, typescript, numpy, pytest: cargo is needed",
        "for cpp, python, numpy, pytest: apt or curl is needed",
        "for rust: rustc and cargo are needed",
    ] {
        assert!(listing.contains(advice), "{advice}: {listing}");
    }
    assert!(!listing.contains("ahead of first use"), "{listing}");
}

/// The tests' own home is built from source, so this also shows that such a build gives the pinned bytes.
#[test]
fn a_pack_stands_in_for_a_build_unless_it_has_been_altered() {
    let desk = Desk::new().with("packs/._hidden.zip", "").with("altered/notes.txt", "");
    desk.command("setup c --pack packs/c.zip").assert().success();
    let mut pack = zip::ZipArchive::new(std::fs::File::open(desk.path("packs/c.zip")).unwrap()).unwrap();
    let mut members = Vec::new();
    for index in 0..pack.len() {
        let mut member = pack.by_index(index).unwrap();
        let mut content = Vec::new();
        std::io::Read::read_to_end(&mut member, &mut content).unwrap();
        members.push((member.name().unwrap().into_owned(), content));
    }
    assert!(
        ["licenses/libc/LICENSE", "licenses/SOURCES.txt"].iter().all(|it| members.iter().any(|(name, _)| name == it))
    );
    members.iter_mut().find(|(name, _)| name.ends_with("/libc.a")).unwrap().1[100] ^= 1;
    let desk = desk.with("altered/c.zip", zip_of(members));

    let compiler = desk.path("home/toolchains/zig-0.17.1");
    std::fs::create_dir_all(&compiler).unwrap();
    let with_packs = |folder: &str, line: &str| {
        let mut command = desk.command(line);
        command.env("FUELGAUGE_HOME", desk.path("home")).env("FUELGAUGE_PACKS", folder).env("PATH", "");
        command
    };
    assert_refusal(&mut with_packs("altered", "setup c"), "does not have the pinned checksum");
    assert_refusal(&mut with_packs("", "setup --from altered/c.zip"), "does not have the pinned checksum");
    assert_refusal(&mut with_packs("absent", "setup c"), "cannot look for packs in absent");
    assert!(printed(&mut with_packs("packs", "setup --list c")).contains("c           prebuilt "));
    // The folder of the compiler is empty, so nothing here can have been built.
    assert!(printed(&mut with_packs("packs", "setup c")).contains("c           installed "));
    desk.refuses("setup go --pack go.zip", "nothing of go comes prebuilt");
}

/// The command in the layout of a Python environment.
fn in_environment(desk: &Desk) -> (tempfile::TempDir, assert_cmd::Command) {
    let environment = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let executable = environment.path().join("bin/fuelgauge").with_extension(std::env::consts::EXE_EXTENSION);
    std::fs::create_dir(environment.path().join("bin")).unwrap();
    std::fs::hard_link(env!("CARGO_BIN_EXE_fuelgauge"), &executable).unwrap();
    let mut command = assert_cmd::Command::new(executable);
    command.env("FUELGAUGE_HOME", desk.path("home")).env("PATH", "");
    (environment, command)
}

#[test]
fn a_compiler_beside_the_command_is_checked_before_it_is_used() {
    let desk = Desk::new();
    let (environment, mut command) = in_environment(&desk);
    for name in ["ziglang-0.17.1.dist-info", "ziglang"] {
        std::fs::create_dir_all(environment.path().join("lib/python3.13/site-packages").join(name)).unwrap();
    }
    assert_refusal(command.args(["setup", "c"]), "does not have the pinned checksum: reinstall ziglang");
    assert!(!desk.path("home/toolchains/zig-0.17.1").exists());
}

#[test]
fn settings_of_pip_that_guard_an_environment_do_not_stop_a_download_and_its_bytes_are_shown() {
    let desk = Desk::new().with("constraints.txt", "ziglang==0.1\n").with("packs/notes.txt", "");
    desk.command("setup c --pack packs/c.zip").assert().success();
    let wheel = "ziglang-0.17.1-py3-none-any.whl";
    let desk = desk.with(wheel, std::fs::read(HOME.path().join("toolchains/zig-0.17.1/compiler.whl")).unwrap());
    let desk = desk.with("pip.conf", "[global]\nrequire-virtualenv = true\n");
    let mut command = desk.command("setup c");
    command.env("FUELGAUGE_HOME", desk.path("home")).env("FUELGAUGE_PACKS", "packs");
    command.env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", desk.path("")).env("PIP_CONFIG_FILE", desk.path("pip.conf"));
    command.env("PIP_REQUIRE_VIRTUALENV", "1").env("PIP_CONSTRAINT", desk.path("constraints.txt"));
    // In a virtual environment, pip would have nothing to object to.
    let outside_environments = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .filter(|folder| !folder.with_file_name("pyvenv.cfg").exists())
        .collect::<Vec<_>>();
    let ended = command.env("PATH", std::env::join_paths(outside_environments).unwrap()).assert().success();
    let said = String::from_utf8_lossy(&ended.get_output().stderr);
    assert!(regex::Regex::new(r"downloading ziglang==0.17.1: [\d.]+ MiB\n").unwrap().is_match(&said), "{said}");
}

#[cfg(unix)]
#[test]
#[ignore = "builds Rust's library for the guest"]
fn a_rustc_without_its_own_linker_links_with_the_c_toolchains() {
    let desk = Desk::new().with("a.rs", "fn main() { println!(\"{}\", vec![6, 7].iter().product::<i32>()) }");
    let desk = desk.with("unlinked.rs", "extern \"C\" { fn absent(); }\nfn main() { unsafe { absent() } }");
    let usual = desk.report("run a.rs", 0);
    let sysroot = printed(assert_cmd::Command::new("rustc").arg("--print=sysroot"));
    let sysroot = std::path::Path::new(sysroot.trim());
    // rustc takes the folder above its own libraries for its sysroot.
    let libraries = std::fs::read_dir(sysroot.join("lib")).unwrap().map(|entry| entry.unwrap().path());
    for file in libraries.filter(|path| path.is_file()).chain([sysroot.join("bin/rustc")]) {
        let copy = desk.path("bare").join(file.strip_prefix(sysroot).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        assert_cmd::Command::new("cp").args([file, copy]).assert().success();
    }
    let with_bare_rustc = |line: &str| {
        let mut command = desk.command(line);
        command.env("PATH", desk.path("bare/bin")).env_remove("LD_LIBRARY_PATH");
        command
    };
    with_bare_rustc("run a.rs --report bare.json").assert().success().stdout("42\n");
    let report: serde_json::Value = serde_json::from_str(&desk.read("bare.json")).unwrap();
    assert_ne!(report["provenance"]["toolchain"], usual["provenance"]["toolchain"]);
    let rejected = with_bare_rustc("run unlinked.rs").assert().code(1);
    assert!(String::from_utf8_lossy(&rejected.get_output().stderr).contains("undefined symbol: absent"));
}
