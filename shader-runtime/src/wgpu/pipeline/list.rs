//! Tuples as nested pairs, over which a trait can recurse.

/// `(a, b)` as `(a, (b, ()))`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple",
    note = "write one item as `(item,)` and none as `()`"
)]
pub trait Tuple {
    type List;
    fn into_list(self) -> Self::List;
}

/// What is a list already, where a tuple is wanted.
pub struct Listed<List>(List);

impl<List> Tuple for Listed<List> {
    type List = List;

    fn into_list(self) -> List {
        self.0
    }
}

macro_rules! nest {
    () => { () };
    ($head:tt $($tail:tt)*) => { ($head, nest!($($tail)*)) };
}

macro_rules! same {
    ($_each:ident) => {
        T
    };
}

macro_rules! tuples {
    () => {};
    ($first:ident $first_value:ident $($ty:ident $value:ident)*) => {
        impl<$first, $($ty),*> Tuple for ($first, $($ty),*) {
            type List = nest!($first $($ty)*);

            fn into_list(self) -> Self::List {
                let ($first_value, $($value),*) = self;
                nest!($first_value $($value)*)
            }
        }

        impl<T> Tuple for [T; [stringify!($first), $(stringify!($ty)),*].len()] {
            type List = <(T, $(same!($ty)),*) as Tuple>::List;

            fn into_list(self) -> Self::List {
                let [$first_value, $($value),*] = self;
                nest!($first_value $($value)*)
            }
        }

        tuples!($($ty $value)*);
    };
}
tuples!(A a B b C c D d E e F f G g H h I i J j K k L l M m N n O o P p);

impl Tuple for () {
    type List = ();

    fn into_list(self) {}
}
