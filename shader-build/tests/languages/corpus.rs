//! Real shaders.

use test_kit::{Target, corpus};

use crate::assert_valid;

#[test]
#[ignore = "needs the corpus, glslang, DXC and spirv-val"]
fn every_row_builds_valid_spirv() {
    let mut rows = corpus::rows();
    rows.retain(|row| ["glsl", "hlsl", "spv"].contains(&row.language.as_str()));
    assert!(rows.len() > 50);
    for row in rows {
        println!("{}", row.name);
        let built = assert_valid(row.build(&[Target::Spirv]));
        if row.language == "spv" {
            assert_eq!(built.all_artifacts()[0].bytes(), std::fs::read(&row.path).unwrap());
        }
    }
}
