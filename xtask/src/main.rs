//! `cargo shader`.

fn main() -> std::process::ExitCode {
    cargo_shader::main()
}
