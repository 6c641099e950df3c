//! The contents of each buffer, from the comments at the head of a listing.
//!
//! ```text
//! ; cbuffer Scene
//! ; {
//! ;   struct Scene
//! ;   {
//! ;       column_major float3x4 bones;     ; Offset:    0
//! ;   } Scene;                             ; Offset:    0 Size:    60
//! ; }
//! ```

use std::collections::HashMap;

use super::metadata::{Metadata, lengths};
use crate::front::hlsl::layout::{Field, Number, Shape};

const HEADINGS: [&str; 3] = ["cbuffer ", "tbuffer ", "Resource bind info for "];
const MAX_DEPTH: usize = 64;

/// By the buffer's name. One that cannot be read is left out.
pub fn parse<'a>(
    listing: &'a str,
    types: &Metadata,
    has_16_bit_types: bool,
) -> HashMap<&'a str, Field> {
    let comments =
        listing.lines().map_while(|line| line.strip_prefix(';').or(line.is_empty().then_some("")));
    let is_noise = |line: &&str| ["", "{", "/* empty struct */"].contains(line);
    let lines: Vec<_> = comments.map(str::trim).filter(|line| !is_noise(line)).collect();
    let buffers = lines.iter().enumerate().filter_map(|(at, line)| {
        let name = HEADINGS.iter().find_map(|heading| line.strip_prefix(heading))?;
        let mut reader = Reader { lines: &lines[at + 1..], types, has_16_bit_types };
        Some((name, reader.field(None, 0)?))
    });
    buffers.collect()
}

struct Reader<'a> {
    lines: &'a [&'a str],
    types: &'a Metadata<'a>,
    has_16_bit_types: bool,
}

impl Reader<'_> {
    /// Its own offset is from the start of the buffer. `ty` is its type in the module, which keeps
    /// the dimensions of an array apart, where the comment multiplies them or leaves them out.
    fn field(&mut self, ty: Option<&str>, depth: usize) -> Option<Field> {
        let mut line = *self.lines.split_off_first().filter(|_| depth < MAX_DEPTH)?;
        let mut structure = None;
        if let Some(name) = line.strip_prefix("struct ") {
            let (types, mut members) = (self.types.list(name), Vec::new());
            while !self.lines.first()?.starts_with('}') {
                members.push(self.field(types.get(members.len()).copied(), depth + 1)?);
            }
            (structure, line) = (Some((plain_name(name), members)), self.lines.split_off_first()?);
        }
        let (declaration, numbers) = line.split_once("; Offset:")?;
        let offset: u32 = numbers.split_whitespace().next()?.parse().ok()?;
        let (lead, declarator) = declaration.trim_end().trim_end_matches(';').rsplit_once(' ')?;
        let (name, length) = declarator.split_once('[').unwrap_or((declarator, ""));
        let shape = match structure {
            Some((name, mut members)) => {
                for member in &mut members {
                    member.offset = Some(member.offset?.checked_sub(offset)?);
                }
                Shape::Struct(name, members)
            }
            None => {
                let number = Number::parse(lead.rsplit([' ', '_']).next()?, self.has_16_bit_types)
                    .or_else(|| Number::parse(lead.rsplit(' ').next()?, self.has_16_bit_types))?;
                Shape::Number(Number { row_major: lead.starts_with("row_major"), ..number })
            }
        };
        let lengths = match ty.map(lengths) {
            Some((mut lengths, element)) => {
                // A matrix may have become an array of vectors.
                let is_matrix = matches!(shape, Shape::Number(Number { rows: Some(_), .. }));
                lengths.pop_if(|_| is_matrix && element.starts_with('<'));
                lengths
            }
            None => Vec::from_iter(length.trim_end_matches(']').parse()),
        };
        let name = name.rsplit("::").next()?.to_owned();
        Some(Field { name, offset: Some(offset), lengths, shape })
    }
}

/// `Light`, of `hostlayout.struct.scene::Light<2>.1`.
fn plain_name(name: &str) -> String {
    let path = name.split('<').next().unwrap_or(name);
    let mut words = path.rsplit(['.', ':']);
    words
        .find(|word| word.parse::<u32>().is_err())
        .unwrap_or(name)
        .trim_start_matches('$')
        .to_owned()
}
