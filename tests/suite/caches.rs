use crate::support::*;
use fuelgauge::{Fuel, Home, Sandbox};
use std::fs;

const MODULE: &str = r#"(module (func (export "_start") (drop (i32.mul (i32.const 6) (i32.const 7)))))"#;

fn fuel_in(home: &Home) -> Option<Fuel> {
    run(&Sandbox::new(home).unwrap().load(MODULE).unwrap()).report.fuel
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    let desk = Desk::new();
    let home = Home::at(desk.path("home")).unwrap();
    assert_eq!(fuel_in(&home), Some(Fuel(1)));
    let entry = fs::read_dir(desk.path("home/modules")).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&entry).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped[..], &whole[..whole.len() / 2], b""] {
        fs::write(&entry, damaged).unwrap();
        assert_eq!(fuel_in(&home), Some(Fuel(1)));
        assert!(fs::read(&entry).unwrap() == whole);
    }
}

#[test]
fn many_users_of_a_cold_cache_agree_and_leave_one_entry() {
    let desk = Desk::new();
    let home = Home::at(desk.path("home")).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(fuel_in(&home), Some(Fuel(1))));
        }
    });
    assert_eq!(fs::read_dir(desk.path("home/modules")).unwrap().count(), 1);
}

#[test]
fn native_code_is_not_taken_for_a_module() {
    let desk = Desk::new();
    fuel_in(&Home::at(desk.path("home")).unwrap());
    let entry = fs::read(fs::read_dir(desk.path("home/modules")).unwrap().next().unwrap().unwrap().path()).unwrap();
    let native = &entry[entry.windows(4).position(|bytes| bytes == b"\x7fELF").unwrap()..];
    desk.with("a.wasm", native).refuses("run a.wasm", "not WebAssembly");
}

#[cfg(unix)]
#[test]
fn the_cache_is_closed_to_other_users() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::new().with("home/modules/other", "");
    fs::set_permissions(desk.path("home/modules"), fs::Permissions::from_mode(0o777)).unwrap();
    Sandbox::new(&Home::at(desk.path("home")).unwrap()).unwrap();
    assert_eq!(fs::metadata(desk.path("home/modules")).unwrap().permissions().mode() & 0o777, 0o700);
}
