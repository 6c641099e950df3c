//! An entry as bazel-remote's action cache takes it.
//!
//! That server accepts only names of 64 hex digits under `ac/`, and by default only bodies that are
//! an `ActionResult` of the Remote Execution API. So the entry travels as such a result's standard
//! output. The server adds fields of its own, which are skipped.

use shader_cache::Hash;

/// `ActionResult.stdout_raw`: field 5, with a length.
const STDOUT_RAW: u64 = 5 << 3 | 2;

/// Our name starts with the format's version, so its hash keeps formats apart too.
pub fn name(ours: &str) -> String {
    Hash::of(ours.as_bytes()).to_string()
}

pub fn wrap(entry: &[u8]) -> Vec<u8> {
    let (mut message, mut length) = (vec![STDOUT_RAW as u8], entry.len());
    while length >= 0x80 {
        message.push(length as u8 | 0x80);
        length >>= 7;
    }
    message.push(length as u8);
    message.extend_from_slice(entry);
    message
}

pub fn unwrap(mut message: &[u8]) -> Option<&[u8]> {
    loop {
        let tag = take_varint(&mut message)?;
        let length = match tag & 7 {
            0 => take_varint(&mut message).and(Some(0))?,
            1 => 8,
            2 => take_varint(&mut message)?.try_into().ok()?,
            5 => 4,
            _ => return None,
        };
        let field = message.split_off(..length)?;
        if tag == STDOUT_RAW {
            return Some(field);
        }
    }
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|byte| *byte < 0x80)?;
    let digits = bytes.split_off(..last + 1)?.iter().rev();
    Some(digits.fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
}

#[test]
fn an_entry_is_found_among_the_servers_own_fields() {
    // The protobuf guide's example: 150 is `96 01`.
    assert_eq!(wrap(&[7; 150])[..4], [0x2a, 0x96, 0x01, 7]);
    let message = [b"\x20\x96\x01\x4a\x03\x0a\x01w", &wrap(&[7; 150])[..], b"\x4a\x00"].concat();
    assert_eq!(unwrap(&message), Some(&[7; 150][..]));
    assert!((0..160).all(|length| unwrap(&message[..length]).is_none()));
}
