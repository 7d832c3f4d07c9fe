//! The `gridrace` command.

fn main() -> std::process::ExitCode {
    gridrace::Registry::new().main()
}
