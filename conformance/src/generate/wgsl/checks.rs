//! Writing a value to the output, folded into one word.

use super::Generator;
use super::types::{Scalar, Type};
use crate::generate::CHECKED_WORDS;

impl Generator<'_> {
    /// A line that runs twice leaves both values, and their order, in its word.
    pub fn declare_put(&mut self) {
        let body = "output.words[word] = output.words[word] * 31 + value;";
        self.declare(&format!("fn put(word: u32, value: u32) {{ {body} }}"));
    }

    /// A statement that records `value`, or nothing in a function that has borrowed the output.
    pub fn check(&mut self, value: &str, ty: &Type) -> String {
        if self.body.borrowed.iter().any(|it| it == "output") {
            return format!("_ = {value};");
        }
        self.body.touched.push("output".to_owned());
        self.next_word += 1;
        format!("put({}, {});", (self.next_word - 1) % CHECKED_WORDS, self.fold(value, ty))
    }

    fn fold(&mut self, value: &str, ty: &Type) -> String {
        match *ty {
            Type::Numbers(Scalar::U32, 1) => return value.to_owned(),
            Type::Numbers(Scalar::Bool | Scalar::I32, 1) => return format!("u32({value})"),
            // No float here is finer than this, and the sign of a zero is lost.
            Type::Numbers(_, 1) => return format!("u32(i32(f32({value}) * 256))"),
            _ => {}
        }
        let index = self.folded.iter().position(|it| it == ty).unwrap_or_else(|| {
            let terms = ty.components().into_iter().enumerate().map(|(index, component)| {
                let part = match ty {
                    Type::Struct(it) => format!("whole.{}", it.members[index].name),
                    _ => format!("whole[{index}]"),
                };
                // Unlike factors at each level keep a matrix apart from its transpose.
                let factor = (2 * ty.scalar_count() + 1).wrapping_pow(index as u32 + 1);
                format!("{} * {factor}", self.fold(&part, &component))
            });
            let (sum, index) = (terms.collect::<Vec<_>>().join(" + "), self.folded.len());
            self.declare(&format!("fn fold{index}(whole: {ty}) -> u32 {{ return {sum}; }}"));
            self.folded.push(ty.clone());
            index
        });
        format!("fold{index}({value})")
    }
}
