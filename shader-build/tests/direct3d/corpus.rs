//! The walk against DXC's own bits, on real shaders.

use test_kit::{Target, corpus};

#[test]
#[ignore = "needs DXC, glslang and the corpus"]
fn the_walk_agrees_with_dxc_on_the_corpus() {
    let (mut compared, mut faults) = (0, Vec::new());
    for row in corpus::rows().into_iter().filter(|row| row.language != "hlsl") {
        let built = row.build(&[Target::Hlsl, Target::Dxil]);
        let fault = if built.errors().is_empty() {
            compared += 1;
            crate::flags::disagreement(&built)
        } else {
            println!("{}: {}", row.name, built.errors()[0].to_string().lines().next().unwrap());
            // HLSL that DXC refuses is our fault. Any other refusal is judged elsewhere.
            Some(built.rendered()).filter(|errors| errors.contains("DXC refuses"))
        };
        faults.extend(fault.map(|fault| format!("{}: {fault}", row.name)));
    }
    println!("compared {compared} shaders");
    assert!(compared > 0 && faults.is_empty(), "{}", faults.join("\n"));
}
