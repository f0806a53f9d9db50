//! Kubernetes' list functions, and the list functions of CEL's optional library.

use std::cmp::Ordering;

use ::cel::common::functions::Function;
use ::cel::common::types::{CelBool, CelInt, CelList, CelOptional, DYN_TYPE, Kind, LIST_TYPE};
use ::cel::common::value::{CowVal, Val};
use ::cel::{Env, ExecutionError};

use super::{Registered, elements, failure};

type Arguments<'b, 'v> = Vec<CowVal<'b, 'v>>;
type Answer<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

pub(super) fn register(env: &mut Env) -> Registered {
    let whole_list: [(&str, Function); 7] = [
        ("isSorted", is_sorted),
        ("sum", sum),
        ("min", |list| extreme(list, Ordering::Less)),
        ("max", |list| extreme(list, Ordering::Greater)),
        ("first", |list| Ok(optional(elements(&*list[0]).next()))),
        ("last", |list| Ok(optional(elements(&*list[0]).last()))),
        ("unwrapOpt", unwrap),
    ];
    for (name, function) in whole_list {
        env.add_member_overload(name, name, LIST_TYPE, vec![], function)?;
    }
    env.add_overload("optional.unwrap", "unwrap", vec![LIST_TYPE], unwrap)?;
    env.add_member_overload("indexOf", "first_place", LIST_TYPE, vec![DYN_TYPE], |all| {
        place(places(&all).next())
    })?;
    env.add_member_overload("lastIndexOf", "last_place", LIST_TYPE, vec![DYN_TYPE], |all| {
        place(places(&all).last())
    })?;
    env.add_member_overload("includes", "includes", DYN_TYPE, vec![DYN_TYPE], includes)
}

fn compare(a: &dyn Val, b: &dyn Val) -> Result<Ordering, ExecutionError> {
    let order = a.as_comparer().and_then(|a| a.compare(b).ok());
    order.ok_or_else(|| failure("the items of a list cannot be put in order"))
}

fn is_sorted<'b, 'v>(list: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    for (before, after) in elements(&*list[0]).zip(elements(&*list[0]).skip(1)) {
        if compare(before, after)?.is_gt() {
            return Ok(CowVal::owned(CelBool::from(false)));
        }
    }
    Ok(CowVal::owned(CelBool::from(true)))
}

fn sum<'b, 'v>(list: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let mut items = elements(&*list[0]);
    let Some(first) = items.next() else { return Ok(CowVal::owned(CelInt::from(0))) };
    let total = items.try_fold(first.clone_as_boxed(), |total, item| {
        let adder = total.as_adder().ok_or_else(|| failure("the items of a list cannot be added"))?;
        adder.add(item).map(CowVal::into_owned)
    });
    total.map(CowVal::Owned)
}

fn extreme<'b, 'v>(list: Arguments<'b, 'v>, better: Ordering) -> Answer<'b, 'v> {
    let mut items = elements(&*list[0]);
    let mut best = items.next().ok_or_else(|| failure("an empty list has no least or greatest item"))?;
    for item in items {
        if compare(item, best)? == better {
            best = item;
        }
    }
    Ok(CowVal::Owned(best.clone_as_boxed()))
}

fn optional<'b, 'v>(value: Option<&(dyn Val + 'v)>) -> CowVal<'b, 'v> {
    CowVal::owned(value.map_or_else(CelOptional::none, |value| CelOptional::of(value.clone_as_boxed())))
}

fn unwrap<'b, 'v>(list: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let present = elements(&*list[0]).filter_map(|item| item.downcast_ref::<CelOptional>()?.option());
    Ok(CowVal::owned(CelList::from(present.map(|item| item.clone_as_boxed()).collect::<Vec<_>>())))
}

/// Where the second argument stands in the first.
fn places<'a>(arguments: &'a [CowVal<'a, 'a>]) -> impl Iterator<Item = i64> {
    elements(&*arguments[0]).zip(0..).filter(|(item, _)| item.equals(&*arguments[1])).map(|(_, index)| index)
}

fn place<'b, 'v>(index: Option<i64>) -> Answer<'b, 'v> {
    Ok(CowVal::owned(CelInt::from(index.unwrap_or(-1))))
}

fn includes<'b, 'v>(arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let is_list = arguments[0].get_type().kind() == Kind::List;
    let found = if is_list { places(&arguments).next().is_some() } else { arguments[0] == arguments[1] };
    Ok(CowVal::owned(CelBool::from(found)))
}
