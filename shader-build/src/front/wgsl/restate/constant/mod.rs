//! The values of constant expressions, by the WGSL specification.
//!
//! Every function here gives `None` for what is invalid, whether by its types or by its values. Such
//! an expression stays as the user wrote it, and naga reports it.

pub mod bits;
pub mod builtins;
pub mod lanes;
pub mod operators;

use std::rc::Rc;

pub use self::lanes::{Lanes, Number};
use super::types::Type;

/// It has a meaning only beside its [`Type`].
#[derive(Clone, Debug)]
pub enum Value {
    Lanes(Lanes),
    /// The columns of a matrix, the elements of an array, or the members of a struct.
    Parts(Rc<[Value]>),
    /// An array or a struct of zeros, which may be too large to hold.
    Zero,
}

impl Value {
    pub fn zero(ty: &Type) -> Option<Self> {
        match *ty {
            Type::Lanes(count, scalar) => {
                let zero = Lanes::single(naga::Scalar::BOOL, Number::Bool(false))?.cast(scalar)?;
                Some(Self::Lanes(zero.spread(count)))
            }
            Type::Matrix { columns, rows, scalar } => {
                Some(Self::Parts(vec![Self::zero(&Type::Lanes(rows, scalar))?; columns].into()))
            }
            _ => ty.has_name().then_some(Self::Zero),
        }
    }

    pub fn lanes(&self) -> Option<Lanes> {
        if let Self::Lanes(lanes) = self { Some(*lanes) } else { None }
    }

    /// The columns of a matrix.
    pub fn columns(&self) -> Option<Vec<Lanes>> {
        let Self::Parts(parts) = self else { return None };
        parts.iter().map(Self::lanes).collect()
    }

    pub fn matrix(columns: impl IntoIterator<Item = Option<Lanes>>) -> Option<Self> {
        let columns = columns.into_iter().map(|column| column.map(Self::Lanes));
        columns.collect::<Option<_>>().map(Self::Parts)
    }

    /// The lane, column, element or member at `index`, which has the type `ty`.
    pub fn part(&self, index: usize, ty: &Type) -> Option<Self> {
        match self {
            Self::Lanes(lanes) => lanes.pick(&[index]).map(Self::Lanes),
            Self::Parts(parts) => parts.get(index).cloned(),
            Self::Zero => Self::zero(ty),
        }
    }

    /// The conversion that WGSL makes without being asked.
    pub fn convert(&self, from: &Type, to: &Type) -> Option<Self> {
        if from == to {
            return Some(self.clone());
        }
        from.common(to).filter(|common| common == to)?;
        self.convert_numbers(to)
    }

    fn convert_numbers(&self, to: &Type) -> Option<Self> {
        match (self, to) {
            (Self::Lanes(lanes), _) => lanes.convert(to.scalar()?).map(Self::Lanes),
            (Self::Parts(parts), &Type::Split(splitter, count, scalar)) => {
                let halves = parts.iter().zip(Type::halves(splitter, count, scalar));
                let halves = halves.map(|(half, (_, ty))| half.convert_numbers(&ty));
                halves.collect::<Option<_>>().map(Self::Parts)
            }
            (Self::Parts(parts), _) => {
                let element = to.element().0;
                let parts = parts.iter().map(|part| part.convert_numbers(&element));
                parts.collect::<Option<_>>().map(Self::Parts)
            }
            (Self::Zero, _) => None,
        }
    }
}
