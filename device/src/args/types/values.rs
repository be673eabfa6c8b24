//! `core`'s other value types, and our own.
//!
//! The atomics are not among them. A long record is encoded once for each piece, so the halves of
//! one could come from two loads.

use core::cell::Cell;
use core::cmp::{Ordering, Reverse};
use core::convert::Infallible;
use core::fmt::{Debug, from_fn};
use core::marker::PhantomData;
use core::num::{FpCategory, NonZero, Saturating, Wrapping};
use core::ops::{
    Bound, ControlFlow, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo,
    RangeToInclusive,
};
use core::task::Poll;
use core::time::Duration;

use wavelibc_wire::value::Tag;

use crate::HostError;
use crate::args::encoder::Scalar;
use crate::args::format::{Shown, leaves, proxies, sent_as, shown};
use crate::args::parts::Either::{self, Left, Right};
use crate::args::parts::{Borrowed, Counted, Known, Literal, Verbatim, known};
use crate::args::{Format, Nothing, Pair};
use crate::gpu::Dim3;

type Three<A, B, C> = Pair<A, Pair<B, C>>;
type Unit = Known<Nothing>;
type One<'a, T> = Known<Borrowed<'a, T>>;

#[inline(always)]
fn two<A, B>(a: A, b: B) -> Counted<Pair<A, B>> {
    Counted(Tag::Joined, 2, Pair(a, b))
}

#[inline(always)]
fn three<A, B, C>(a: A, b: B, c: C) -> Counted<Three<A, B, C>> {
    Counted(Tag::Joined, 3, Pair(a, Pair(b, c)))
}

/// Whether an iterator has used it up, which nothing else tells.
#[inline(always)]
fn is_exhausted<T>(range: &RangeInclusive<T>) -> bool {
    matches!(range.end_bound(), Bound::Excluded(_))
}

proxies! {
    [T: Format] Range<T> => Counted<Three<Borrowed<T>, Literal<2>, Borrowed<T>>>, |range| {
        three(Borrowed::new(&range.start), Literal(b".."), Borrowed::new(&range.end))
    };
    [T: Format] RangeInclusive<T>
        => Counted<Pair<Counted<Three<Borrowed<T>, Literal<3>, Borrowed<T>>>, Either<Literal<12>, Literal<0>>>>,
    |range| two(
        three(Borrowed::new(range.start()), Literal(b"..="), Borrowed::new(range.end())),
        if is_exhausted(range) { Left(Literal(b" (exhausted)")) } else { Right(Literal(b"")) },
    );
    [T: Format] RangeFrom<T> => Counted<Pair<Borrowed<T>, Literal<2>>>, |range| {
        two(Borrowed::new(&range.start), Literal(b".."))
    };
    [T: Format] RangeTo<T> => Counted<Pair<Literal<2>, Borrowed<T>>>, |range| {
        two(Literal(b".."), Borrowed::new(&range.end))
    };
    [T: Format] RangeToInclusive<T> => Counted<Pair<Literal<3>, Borrowed<T>>>, |range| {
        two(Literal(b"..="), Borrowed::new(&range.end))
    };

    [T: Format] Bound<T> => Either<One<T>, Unit>, |bound| match bound {
        Bound::Included(value) => Left(known!("Included(_)", Borrowed::new(value))),
        Bound::Excluded(value) => Left(known!("Excluded(_)", Borrowed::new(value))),
        Bound::Unbounded => Right(known!("Unbounded")),
    };
    [B: Format, C: Format] ControlFlow<B, C> => Either<One<B>, One<C>>, |flow| match flow {
        ControlFlow::Break(value) => Left(known!("Break(_)", Borrowed::new(value))),
        ControlFlow::Continue(value) => Right(known!("Continue(_)", Borrowed::new(value))),
    };
    [T: Format] Poll<T> => Either<One<T>, Unit>, |poll| match poll {
        Poll::Ready(value) => Left(known!("Ready(_)", Borrowed::new(value))),
        Poll::Pending => Right(known!("Pending")),
    };

    [T: Format] Reverse<T> => One<T>, |value| known!("Reverse(_)", Borrowed::new(&value.0));
    [T: Format] Wrapping<T> => T, |value| value.0;
    [T: Format] Saturating<T> => T, |value| value.0;
    [T: Format + Copy] Cell<T> => Known<T>, |cell| known!("Cell{value}", cell.get());
}

// What they hold need not have `Debug`.
shown! {
    [T: Format] Range<T>, |range| (Shown(&range.start)..Shown(&range.end));
    [T: Format] RangeInclusive<T>, |range| from_fn(|f| {
        (Shown(range.start())..=Shown(range.end())).fmt(f)?;
        f.write_str(if is_exhausted(range) { " (exhausted)" } else { "" })
    });
    [T: Format] RangeFrom<T>, |range| (Shown(&range.start)..);
    [T: Format] RangeTo<T>, |range| (..Shown(&range.end));
    [T: Format] RangeToInclusive<T>, |range| (..=Shown(&range.end));
    [T: Format] Bound<T>, |bound| bound.as_ref().map(Shown);
    [B: Format, C: Format] ControlFlow<B, C>, |flow| match flow {
        ControlFlow::Break(value) => ControlFlow::Break(Shown(value)),
        ControlFlow::Continue(value) => ControlFlow::Continue(Shown(value)),
    };
    [T: Format] Poll<T>, |poll| match poll {
        Poll::Ready(value) => Poll::Ready(Shown(value)),
        Poll::Pending => Poll::Pending,
    };
    [T: Format] Reverse<T>, |value| Reverse(Shown(&value.0));
    [T: Format] Wrapping<T>, |value| Shown(&value.0);
    [T: Format] Saturating<T>, |value| Shown(&value.0);
    [T: Format + Copy] Cell<T>, |cell| from_fn(|f| f.debug_struct("Cell").field("value", &Shown(&cell.get())).finish());
}

sent_as! {
    [] RangeFull => Literal<2>, |_| Literal(b"..");
    [] Ordering => Unit, |ordering| match ordering {
        Ordering::Less => known!("Less"),
        Ordering::Equal => known!("Equal"),
        Ordering::Greater => known!("Greater"),
    };
    [] FpCategory => Unit, |category| match category {
        FpCategory::Nan => known!("Nan"),
        FpCategory::Infinite => known!("Infinite"),
        FpCategory::Zero => known!("Zero"),
        FpCategory::Subnormal => known!("Subnormal"),
        FpCategory::Normal => known!("Normal"),
    };
    [T: ?Sized] PhantomData<T> => Counted<Three<Literal<12>, Verbatim, Literal<1>>>, |_| {
        three(Literal(b"PhantomData<"), Verbatim(core::any::type_name::<T>()), Literal(b">"))
    };
    [] HostError => str, |error| *error.message();
    [] Dim3 => Known<Three<u32, u32, u32>>, |size| known!("Dim3{x,y,z}", Pair(size.x, Pair(size.y, size.z)));
}

leaves! {
    [] Infallible, Some(0), |never, _out| match *never {};
    [] Duration, Some(13), |duration, out| {
        out.tag(Tag::Duration);
        duration.as_secs().put(out);
        duration.subsec_nanos().put(out);
    };
}

shown! {
    [] Infallible;
    [] Duration;
}

macro_rules! integers {
    ($($integer:ident),*) => {
        sent_as! { $([] NonZero<$integer> => $integer, |number| number.get();)* }
    };
}

integers!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);
