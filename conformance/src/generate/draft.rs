//! A program's text, with marks around the pieces that can be made simpler.
//!
//! Only a generator knows which changes keep its program well defined: a loop must keep its
//! counter, and an index must stay in range. So it marks the pieces that may go, and the shrinker
//! changes nothing else.

use std::fmt;

/// Marks `text` as a piece that `simplest` may replace, as may an inner piece of the same `kind`.
pub fn piece(kind: &str, simplest: &str, text: &str) -> String {
    format!("⟦{kind}¦{simplest}¦{text}⟧")
}

/// Marks lines that may be left out.
pub fn lines(text: &str) -> String {
    piece("lines", "", &format!("{text}\n"))
}

#[derive(Clone)]
enum Token {
    Text(String),
    Open { kind: String, simplest: String },
    Close,
}

/// A piece is known by the position at which it opens.
#[derive(Clone)]
pub struct Draft(Vec<Token>);

impl Draft {
    pub fn new(mut marked: &str) -> Self {
        let mut tokens = Vec::new();
        while let Some(mark) = marked.find(['⟦', '⟧']) {
            let (text, rest) = marked.split_at(mark);
            tokens.push(Token::Text(text.to_owned()));
            if let Some(rest) = rest.strip_prefix('⟧') {
                tokens.push(Token::Close);
                marked = rest;
            } else {
                let mut fields = rest['⟦'.len_utf8()..].splitn(3, '¦');
                let [kind, simplest, rest] = [(); 3].map(|()| fields.next().unwrap());
                tokens.push(Token::Open { kind: kind.to_owned(), simplest: simplest.to_owned() });
                marked = rest;
            }
        }
        tokens.push(Token::Text(marked.to_owned()));
        Self(tokens)
    }

    /// Every piece, each before those inside it.
    pub fn pieces(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.0.len()).filter(|&it| matches!(self.0[it], Token::Open { .. }))
    }

    /// The position after the piece.
    pub fn end(&self, piece: usize) -> usize {
        let mut depth = 0;
        let length = self.0[piece..].iter().position(|token| {
            match token {
                Token::Open { .. } => depth += 1,
                Token::Close => depth -= 1,
                Token::Text(_) => {}
            }
            depth == 0
        });
        piece + length.unwrap() + 1
    }

    pub fn kind(&self, piece: usize) -> &str {
        let Token::Open { kind, .. } = &self.0[piece] else { unreachable!() };
        kind
    }

    /// With the simplest text in the place of each of `pieces`, which are in order and apart.
    pub fn simplified(&self, pieces: &[usize]) -> Self {
        let mut tokens = self.0.clone();
        for &piece in pieces.iter().rev() {
            let Token::Open { simplest, .. } = &self.0[piece] else { unreachable!() };
            tokens.splice(piece..self.end(piece), [Token::Text(simplest.clone())]);
        }
        Self(tokens)
    }

    /// With `inner` in the place of `outer`.
    pub fn hoisted(&self, outer: usize, inner: usize) -> Self {
        let parts = [&self.0[..outer], &self.0[inner..self.end(inner)], &self.0[self.end(outer)..]];
        Self(parts.concat())
    }
}

/// The source, indented by its braces.
impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let texts = self.0.iter().filter_map(|token| match token {
            Token::Text(text) => Some(text.as_str()),
            _ => None,
        });
        let mut depth = 0;
        for line in texts.collect::<String>().lines().filter(|line| !line.is_empty()) {
            depth -= usize::from(line.starts_with('}'));
            writeln!(f, "{}{line}", "    ".repeat(depth))?;
            depth += usize::from(line.ends_with('{'));
        }
        Ok(())
    }
}
