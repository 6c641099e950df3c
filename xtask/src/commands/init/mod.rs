//! Soon.
pub fn run(
    _: &crate::cli::InitArgs,
    _: &crate::output::Output,
) -> Result<bool, crate::failure::Failure> {
    todo!()
}
