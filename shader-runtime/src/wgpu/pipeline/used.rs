//! Letting `bind` take either all the declared groups or only the used ones.
//!
//! The two are told apart by the length of the tuple, so each is checked against one list of needs
//! and a mistake has one message.

use core::marker::PhantomData;

use super::super::Pass;
use super::needs::{Consumes, Cursor, Gap, Need};

/// A group that an entry point's code uses, or the answer yes.
pub struct Used;

/// A group that it does not use, or the answer no.
pub struct Unused;

pub trait Bit {
    type Choose<Yes, No>;
    type Or<Other: Bit>: Bit;
}

impl Bit for Used {
    type Choose<Yes, No> = Yes;
    type Or<Other: Bit> = Used;
}

impl Bit for Unused {
    type Choose<Yes, No> = No;
    type Or<Other: Bit> = Other;
}

/// A list of bits, which goes on as [`Unused`] for ever.
pub trait Bits {
    type First: Bit;
    type Rest: Bits;
    type Or<Other: Bits>: Bits;
}

impl Bits for () {
    type First = Unused;
    type Rest = ();
    type Or<Other: Bits> = Other;
}

impl<First: Bit, Rest: Bits> Bits for (First, Rest) {
    type First = First;
    type Rest = Rest;
    type Or<Other: Bits> = (First::Or<Other::First>, Rest::Or<Other::Rest>);
}

type Choose<B, Yes, No> = <B as Bit>::Choose<Yes, No>;

/// A list of groups by index.
pub trait Groups: Need {
    /// The same, with a gap for each that neither stage uses.
    type Kept<V: Bits, F: Bits>;
}

impl Groups for () {
    type Kept<V: Bits, F: Bits> = ();
}

impl<G: Need, Rest: Groups> Groups for (G, Rest) {
    type Kept<V: Bits, F: Bits> =
        (Choose<V::First, G, Choose<F::First, G, Gap>>, Rest::Kept<V::Rest, F::Rest>);
}

/// Whether a list is at least as long as `Length`, in which each `(_,)` counts one.
pub trait Reaches<Length> {
    type Answer: Bit;
}

impl<List> Reaches<()> for List {
    type Answer = Used;
}

impl<Less> Reaches<(Less,)> for () {
    type Answer = Unused;
}

impl<Less, First, Rest: Reaches<Less>> Reaches<(Less,)> for (First, Rest) {
    type Answer = Rest::Answer;
}

/// The needs `All` for a list that is long enough for them, and otherwise `Fewer`.
pub struct AllOr<All, Fewer>(PhantomData<(All, Fewer)>);

type Chosen<A, All, Fewer> = Choose<<A as Reaches<<All as Need>::Length<()>>>::Answer, All, Fewer>;

impl<A: Reaches<All::Length<()>>, All: Need, Fewer> Consumes<A> for AllOr<All, Fewer>
where
    Chosen<A, All, Fewer>: Consumes<A>,
{
    type Left = <Chosen<A, All, Fewer> as Consumes<A>>::Left;
    const GROUPS: u8 = <Chosen<A, All, Fewer> as Consumes<A>>::GROUPS;

    fn consume(list: A, pass: &mut impl Pass, cursor: &mut Cursor) -> Self::Left {
        <Chosen<A, All, Fewer> as Consumes<A>>::consume(list, pass, cursor)
    }
}
