//! Soon.
pub fn run(
    _: &crate::cli::WatchArgs,
    _: &crate::output::Output,
) -> Result<bool, crate::failure::Failure> {
    todo!()
}
