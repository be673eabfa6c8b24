//! `core`'s other value types, and our own.

use core::cell::Cell;
use core::cmp::{Ordering, Reverse};
use core::convert::Infallible;
use core::fmt::Debug;
use core::marker::PhantomData;
use core::num::{FpCategory, NonZero, Saturating, Wrapping};
use core::ops::{
    Bound, ControlFlow, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo,
    RangeToInclusive,
};
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{self, AtomicPtr};
use core::task::Poll;
use core::time::Duration;

use wavelibc_wire::value::Tag;

use crate::HostError;
use crate::args::encoder::Scalar;
use crate::args::format::{leaves, sent_as, shown};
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

sent_as! {
    [T: Format + Debug] Range<T> => Counted<Three<Borrowed<T>, Literal<2>, Borrowed<T>>>, |range| {
        three(Borrowed::new(&range.start), Literal(b".."), Borrowed::new(&range.end))
    };
    [T: Format + Debug] RangeInclusive<T>
        => Counted<Pair<Counted<Three<Borrowed<T>, Literal<3>, Borrowed<T>>>, Either<Literal<12>, Literal<0>>>>,
    |range| two(
        three(Borrowed::new(range.start()), Literal(b"..="), Borrowed::new(range.end())),
        // Nothing else tells that an iterator has used it up.
        match range.end_bound() {
            Bound::Excluded(_) => Left(Literal(b" (exhausted)")),
            _ => Right(Literal(b"")),
        },
    );
    [T: Format + Debug] RangeFrom<T> => Counted<Pair<Borrowed<T>, Literal<2>>>, |range| {
        two(Borrowed::new(&range.start), Literal(b".."))
    };
    [T: Format + Debug] RangeTo<T> => Counted<Pair<Literal<2>, Borrowed<T>>>, |range| {
        two(Literal(b".."), Borrowed::new(&range.end))
    };
    [T: Format + Debug] RangeToInclusive<T> => Counted<Pair<Literal<3>, Borrowed<T>>>, |range| {
        two(Literal(b"..="), Borrowed::new(&range.end))
    };
    [] RangeFull => Literal<2>, |_| Literal(b"..");

    [T: Format + Debug] Bound<T> => Either<One<T>, Unit>, |bound| match bound {
        Bound::Included(value) => Left(known!("Included(_)", Borrowed::new(value))),
        Bound::Excluded(value) => Left(known!("Excluded(_)", Borrowed::new(value))),
        Bound::Unbounded => Right(known!("Unbounded")),
    };
    [B: Format + Debug, C: Format + Debug] ControlFlow<B, C> => Either<One<B>, One<C>>, |flow| match flow {
        ControlFlow::Break(value) => Left(known!("Break(_)", Borrowed::new(value))),
        ControlFlow::Continue(value) => Right(known!("Continue(_)", Borrowed::new(value))),
    };
    [T: Format + Debug] Poll<T> => Either<One<T>, Unit>, |poll| match poll {
        Poll::Ready(value) => Left(known!("Ready(_)", Borrowed::new(value))),
        Poll::Pending => Right(known!("Pending")),
    };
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

    [T: Format + Debug] Reverse<T> => One<T>, |value| known!("Reverse(_)", Borrowed::new(&value.0));
    [T: Format + Debug] Wrapping<T> => T, |value| value.0;
    [T: Format + Debug] Saturating<T> => T, |value| value.0;
    [T: Format + Debug + Copy] Cell<T> => Known<T>, |cell| known!("Cell{value}", cell.get());
    [T] AtomicPtr<T> => *mut T, |pointer| pointer.load(Relaxed);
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
    ($($integer:ident $($atomic:ident)?),*) => {$(
        sent_as! {
            [] NonZero<$integer> => $integer, |number| number.get();
            $([] atomic::$atomic => $integer, |number| number.load(Relaxed);)?
        }
    )*};
}

integers!(u8 AtomicU8, u16 AtomicU16, u32 AtomicU32, u64 AtomicU64, u128, usize AtomicUsize);
integers!(i8 AtomicI8, i16 AtomicI16, i32 AtomicI32, i64 AtomicI64, i128, isize AtomicIsize);
sent_as! {
    [] atomic::AtomicBool => bool, |flag| flag.load(Relaxed);
}
