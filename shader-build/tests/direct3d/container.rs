//! Reads a DXIL container without the compiler's help.

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

pub fn part<'a>(container: &'a [u8], name: &str) -> &'a [u8] {
    let mut starts = (0..word(container, 28)).map(|index| word(container, 32 + 4 * index));
    let start = starts.find(|start| container[*start..].starts_with(name.as_bytes())).unwrap();
    &container[start + 8..][..word(container, start + 4)]
}

pub fn feature_bits(container: &[u8]) -> u64 {
    u64::from_le_bytes(part(container, "SFI0").try_into().unwrap())
}

/// All that Direct3D compares when it links two stages.
#[derive(Debug, PartialEq)]
pub struct Element {
    pub semantic: String,
    pub component_type: usize,
    pub register: usize,
    pub mask: u8,
}

/// The elements of `ISG1` or `OSG1`.
pub fn signature(container: &[u8], name: &str) -> Vec<Element> {
    let bytes = part(container, name);
    let element = |at: usize| {
        let name = std::ffi::CStr::from_bytes_until_nul(&bytes[word(bytes, at + 4)..]).unwrap();
        Element {
            semantic: format!("{}{}", name.to_str().unwrap(), word(bytes, at + 8)),
            component_type: word(bytes, at + 16),
            register: word(bytes, at + 20),
            mask: bytes[at + 24],
        }
    };
    (0..word(bytes, 0)).map(|index| element(word(bytes, 4) + 32 * index)).collect()
}
