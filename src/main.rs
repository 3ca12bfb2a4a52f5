//! The `fuelgauge` command.

fn main() -> std::process::ExitCode {
    fuelgauge::cli::main()
}
