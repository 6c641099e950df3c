#[track_caller]
fn frames_until(is_done: impl Fn(&Status) -> bool) -> Status {
    for _ in 0..12_000 {
        let status = reload();
        if is_done(&status) {
            return status;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    panic!("it never came: {:?}", reload());
}
