//! Finds the DXIL that vkd3d is known to miscompile.
//!
//! vkd3d makes a variable of each `phi`, and assigns it at the end of each block that can lead to it.
//! That loses the old value too soon in two cases: when a later `phi` of the same block reads it, and
//! when the block can also leave the loop, and the value is read after that.

use std::collections::{HashMap, HashSet};

/// The lines of each block, by its number.
type Blocks<'a> = HashMap<&'a str, Vec<&'a str>>;

/// `listing` is what `dxc -dumpbin` prints.
pub fn has_lost_copy(listing: &str) -> bool {
    let (mut blocks, mut current) = (Blocks::new(), "0");
    for line in listing.lines() {
        match line.strip_prefix("; <label>:") {
            Some(rest) => current = number(rest),
            None if line.starts_with("  ") => blocks.entry(current).or_default().push(line),
            None => {}
        }
    }
    blocks.iter().any(|(&block, lines)| {
        let phis: Vec<_> = lines.iter().filter_map(|it| it.split_once(" = phi ")).collect();
        phis.iter().enumerate().any(|(at, (name, sources))| {
            let value = name.trim().trim_start_matches('%');
            let is_chained = phis[at + 1..].iter().any(|(_, later)| reads(later, value));
            let predecessors = sources.split(", %").skip(1).map(number);
            is_chained || is_read_beyond(&blocks, predecessors, block, value)
        })
    })
}

/// Whether `value` is read on a way from one of `starts` that does not pass through `home`.
fn is_read_beyond<'a>(
    blocks: &Blocks<'a>,
    starts: impl Iterator<Item = &'a str>,
    home: &'a str,
    value: &str,
) -> bool {
    let lines = |block| blocks.get(block).into_iter().flatten();
    let successors = |block| lines(block).flat_map(|it| it.split("label %").skip(1).map(number));
    let mut open: Vec<_> = starts.flat_map(successors).collect();
    let mut seen = HashSet::from([home]);
    while let Some(block) = open.pop() {
        if seen.insert(block) {
            if lines(block).any(|line| reads(line, value)) {
                return true;
            }
            open.extend(successors(block));
        }
    }
    false
}

fn reads(text: &str, value: &str) -> bool {
    text.split('%').skip(1).any(|it| number(it) == value)
}

fn number(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len())]
}

#[test]
fn a_copy_is_lost_only_if_the_old_value_is_still_wanted() {
    let is_lost = |second: &str, stored: &str| {
        has_lost_copy(&format!(
            "  br label %1\n; <label>:1\n  %2 = phi i32 [ 0, %0 ], [ %4, %1 ]\n  \
             %3 = phi i32 [ 0, %0 ], [ {second}, %1 ]\n  %4 = add i32 %2, %3\n  \
             br i1 %9, label %1, label %5\n; <label>:5\n  call void @store(i32 {stored})"
        ))
    };
    assert!(!is_lost("%4", "%4"));
    assert!(is_lost("%2", "%4") && is_lost("%4", "%2"));
}
