//! The analysis follows a value through programs as long and as deep as the limits allow.

use crate::{assert_shows, project};

#[track_caller]
fn assert_found(globals: &str, body: &str) {
    let source = format!(
        "{globals} @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) n: u32) {{ {body} }}"
    );
    let built = project("a.wgsl", &source).for_web().build();
    assert_shows(&built.rendered(), &["`workgroupBarrier` in control flow", "the input `n`"]);
}

#[test]
fn a_long_chain_of_calls() {
    let chain: String =
        (0..3000).map(|it| format!("fn f{it}(a: u32) {{ f{}(a); }}\n", it + 1)).collect();
    assert_found(&(chain + "fn f3000(a: u32) { if a > 1u { workgroupBarrier(); } }"), "f0(n);");
}

#[test]
fn many_variables_and_many_ways_out_of_a_loop() {
    let variables: String = (0..2000).map(|it| format!("var v{it} = 0u;\n")).collect();
    let steps: String =
        (1..2000).rev().map(|it| format!("v{it} = v{}; if false {{ break; }}\n", it - 1)).collect();
    assert_found(
        "",
        &format!("{variables} loop {{ {steps} v0 = n; }} if v1999 > 1u {{ workgroupBarrier(); }}"),
    );
}

#[test]
fn loops_in_loops() {
    let (open, close) = ("while true { v = 1u;".repeat(60), "}".repeat(60));
    assert_found(
        "",
        &format!("var v = 0u; {open} v = n; {close} if v > 1u {{ workgroupBarrier(); }}"),
    );
}
