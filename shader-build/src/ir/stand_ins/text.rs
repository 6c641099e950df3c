//! Gives each stand-in its true body, in the text that a writer made.

use naga::{ImageDimension, Module, Span};

use super::{Level, StandIn, WRITTEN_MARK, find};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Hlsl,
    Msl,
}

pub fn complete(
    mut text: String,
    module: &Module,
    dialect: Dialect,
) -> Result<String, (Span, String)> {
    for stand_in in find(module) {
        let mark = format!("{WRITTEN_MARK}{}", stand_in.number);
        // A function is defined before its calls. An artifact of one entry point may not hold it.
        let Some(start) = text.find(&mark) else { continue };
        let lost =
            || (stand_in.span, "the writer's text for a sample was not understood".to_owned());
        let after =
            |from: usize, pattern| text[from..].find(pattern).map(|at| from + at).ok_or_else(lost);
        let (open, body) = (after(start, "(")?, after(start, "{")?);
        let (close, end) = (after(open, ")")?, after(body, "\n}")?);
        let call = Call::new(&stand_in, &text[open + 1..close]).ok_or_else(lost)?;
        let sample = match dialect {
            Dialect::Hlsl => call.hlsl(),
            Dialect::Msl => call.msl().ok_or_else(|| stand_in.refusal("Metal"))?,
        };
        let name = text[start..open].to_owned();
        text.replace_range(body + 1..end, &format!("\n    return {sample};"));
        text = text.replace(&name, &format!("shader_build_sample_{}", stand_in.function.index()));
    }
    Ok(text)
}

/// A stand-in, with the names that the writer gave its arguments.
struct Call<'a> {
    of: &'a StandIn<'a>,
    texture: &'a str,
    sampler: &'a str,
    coordinate: &'a str,
    layer: Option<&'a str>,
    reference: Option<&'a str>,
    level: Vec<&'a str>,
}

impl<'a> Call<'a> {
    fn new(of: &'a StandIn, parameters: &'a str) -> Option<Self> {
        // The commas in a Metal texture's type follow an open `<`.
        let declarations = parameters.split(',').filter(|it| !it.contains('<') || it.contains('>'));
        let mut names = declarations.filter_map(|it| it.split_whitespace().next_back());
        Some(Self {
            of,
            texture: names.next()?,
            sampler: names.next()?,
            coordinate: names.next()?,
            layer: if of.arrayed { Some(names.next()?) } else { None },
            reference: if of.compares { Some(names.next()?) } else { None },
            level: of.level.argument_names().iter().map(|_| names.next()).collect::<Option<_>>()?,
        })
    }

    fn axes(&self) -> usize {
        match self.of.dim {
            ImageDimension::D1 => 1,
            ImageDimension::D2 => 2,
            ImageDimension::D3 | ImageDimension::Cube => 3,
        }
    }

    fn offset(&self, int: &str) -> Option<String> {
        let offset = self.of.offset;
        (!offset.is_empty()).then(|| format!("{int}{}({})", self.axes(), offset.replace(',', ", ")))
    }

    fn query(&self, method: &str) -> String {
        format!("{}.{method}({}, {})", self.texture, self.sampler, self.coordinate)
    }

    fn hlsl(&self) -> String {
        let (method, zero) = match self.of.level {
            Level::Queried => return self.query("CalculateLevelOfDetail"),
            Level::Unclamped => return self.query("CalculateLevelOfDetailUnclamped"),
            Level::Auto => ("", None),
            Level::Zero => ("Level", Some("0.0")),
            Level::Exact => ("Level", None),
            Level::Bias => ("Bias", None),
            Level::Gradient => ("Grad", None),
        };
        let coordinate = match self.layer {
            Some(layer) => format!("float{}({}, {layer})", self.axes() + 1, self.coordinate),
            None => self.coordinate.to_owned(),
        };
        let offset = self.offset("int");
        let mut args = vec![self.sampler, &coordinate];
        args.extend(self.reference.into_iter().chain(zero).chain(self.level.iter().copied()));
        args.extend(offset.as_deref());
        let compare = if self.of.compares { "Cmp" } else { "" };
        format!("{}.Sample{compare}{method}({})", self.texture, args.join(", "))
    }

    fn msl(&self) -> Option<String> {
        let values = self.level.join(", ");
        let level = match (self.of.dim, self.of.level) {
            // A 1D texture has one level, takes no offset, and holds no depth.
            (ImageDimension::D1, _) if self.of.is_depth || !self.of.offset.is_empty() => {
                return None;
            }
            (ImageDimension::D1, level) if level.is_query() => return None,
            (_, Level::Queried) => return Some(self.query("calculate_clamped_lod")),
            (_, Level::Unclamped) => return Some(self.query("calculate_unclamped_lod")),
            (ImageDimension::D1, _) | (_, Level::Auto) => None,
            (_, Level::Zero) => Some("metal::level(0.0)".to_owned()),
            (_, Level::Exact) => Some(format!("metal::level({values})")),
            (_, Level::Bias) => Some(format!("metal::bias({values})")),
            (ImageDimension::Cube, Level::Gradient) => {
                Some(format!("metal::gradientcube({values})"))
            }
            (_, Level::Gradient) => Some(format!("metal::gradient{}d({values})", self.axes())),
        };
        let offset = self.offset("metal::int");
        let mut args = vec![self.sampler, self.coordinate];
        args.extend(
            [self.layer, self.reference, level.as_deref(), offset.as_deref()].into_iter().flatten(),
        );
        let compare = if self.of.compares { "_compare" } else { "" };
        Some(format!("{}.sample{compare}({})", self.texture, args.join(", ")))
    }
}
