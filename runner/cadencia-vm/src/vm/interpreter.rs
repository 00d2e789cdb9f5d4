//! The interpreter's loop.
//!
//! It is one long function on purpose: the hot state stays in machine registers, and each arm is a
//! few instructions. Whatever is rare or large leaves the loop with an [`Exit`], and the driver
//! deals with it and comes back.

use std::hint::cold_path;

use super::machine::{Caller, Machine, READY, WINDOW};
use super::slow;
use crate::fault::Fault;
use crate::heap::{self, copy_run, list, map, text, word, words_at};
use crate::{FunctionId, Image, Op, TypeId, natives};

/// Why the loop ended. Unless it says otherwise, the machine's `pc` is at the next instruction.
pub enum Exit {
    /// This slice of steps is over.
    Refuel,
    /// The heap is due for a collection.
    Collect,
    /// The call at `pc` needs more stack, for a frame at this base.
    Grow(usize),
    /// The instruction at `pc` is the driver's to run.
    Slow,
    /// The instruction at `pc` failed.
    Fault(Fault),
}

type Window = [u64; WINDOW];

#[inline(always)]
fn window(slots: &mut [u64], base: usize) -> Option<&mut Window> {
    slots.get_mut(base..base + WINDOW)?.try_into().ok()
}

/// `max_depth` must not exceed the length of the machine's `callers`.
#[inline(never)]
pub fn interpret(image: &Image, slots: &mut [u64], m: &mut Machine, max_depth: usize) -> Exit {
    let code = &image.code[..];
    let types = &image.types;
    let callers = &mut m.callers[..max_depth];
    let mut next = code[m.pc as usize..].iter();

    let mut fuel = m.fuel;
    let mut frame = window(slots, m.base).expect("the running frame has its window");

    loop {
        macro_rules! word {
            ($slot:expr) => {
                frame[usize::from($slot)]
            };
        }
        macro_rules! int {
            ($slot:expr) => {
                word!($slot) as i64
            };
        }
        macro_rules! real {
            ($slot:expr) => {
                f64::from_bits(word!($slot))
            };
        }
        macro_rules! run {
            ($slot:expr) => {
                frame[usize::from($slot)..]
            };
        }
        macro_rules! field {
            ($object:expr, $offset:expr) => {
                m.heap.words[word!($object) as usize + 1 + usize::from($offset)]
            };
        }
        macro_rules! real_field {
            ($object:expr, $offset:expr) => {
                f64::from_bits(field!($object, $offset))
            };
        }
        // Ends the loop, with `pc` so many instructions before the next.
        macro_rules! exit {
            ($exit:expr, $back:expr) => {{
                cold_path();
                return save(
                    (&mut m.pc, &mut m.fuel),
                    (code.len() - next.len() - $back, fuel),
                    $exit,
                );
            }};
        }
        macro_rules! stay {
            ($exit:expr) => {
                exit!($exit, 1)
            };
        }
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(fault) => stay!(Exit::Fault(fault)),
                }
            };
        }
        macro_rules! checked {
            ($dst:ident, $($operation:tt)*) => { word!($dst) = checked!(= $($operation)*) };
            (= $a:expr, $operator:literal, $b:expr, $method:expr) => {{
                let (a, b): (i64, i64) = ($a, $b);
                match $method(a, b) {
                    Some(result) => result as u64,
                    None => stay!(Exit::Fault(Fault::arithmetic(a, $operator, b))),
                }
            }};
        }
        macro_rules! jump {
            ($target:expr) => {{
                next = code[$target as usize..].iter();
                fuel -= 1;
                if fuel == 0 {
                    exit!(Exit::Refuel, 0)
                }
            }};
        }
        macro_rules! jump_if {
            ($condition:expr, $target:expr) => {
                if $condition {
                    jump!($target)
                }
            };
        }
        macro_rules! allocated {
            () => {
                if m.heap.is_due() {
                    exit!(Exit::Collect, 0)
                }
            };
        }
        macro_rules! make {
            ($dst:expr, $result:expr) => {{
                word!($dst) = attempt!($result);
                allocated!();
            }};
        }
        macro_rules! call {
            ($dst:expr, $args:expr) => {{
                let base = m.base + usize::from($args);
                let (Some(caller), Some(callee)) = (callers.get_mut(m.depth), window(slots, base))
                else {
                    stay!(Exit::Grow(base))
                };
                *caller = Caller {
                    resume: (code.len() - next.len()) as u32,
                    base: m.base as u32,
                    dst: $dst,
                };
                (m.depth, m.base, frame) = (m.depth + 1, base, callee);
            }};
        }
        // Gives the slot for the result.
        macro_rules! leave {
            () => {{
                m.depth -= 1;
                let caller = callers[m.depth];
                (next, m.base) = (code[caller.resume as usize..].iter(), caller.base as usize);
                frame = window(slots, m.base).expect("a caller has its window");
                caller.dst
            }};
        }
        // Gives the position in a list or map that has not changed its size.
        macro_rules! position {
            ($state:expr, $stamp:expr) => {{
                if word!($state.wrapping_add(1)) != $stamp {
                    stay!(Exit::Fault(Fault::size_changed()))
                }
                word!($state) as usize
            }};
        }

        match *next.next().expect("no function runs off its end") {
            Op::LoadInt { dst, value } => word!(dst) = value as u64,
            Op::LoadReal { dst, bits: word } | Op::LoadBare { dst, word } => word!(dst) = word,
            Op::LoadText { dst, text } => match m.texts.get(text) {
                word::NULL => stay!(Exit::Slow),
                loaded => word!(dst) = loaded,
            },
            Op::Clear { dst, count: 1 } => word!(dst) = 0,
            Op::Clear { dst, count: 2 } => (word!(dst), word!(dst.wrapping_add(1))) = (0, 0),
            Op::Clear { dst, count } => run!(dst)[..count.into()].fill(0),
            Op::Move { dst, src } => word!(dst) = word!(src),

            Op::Add { dst, a, b } => checked!(dst, int!(a), "+", int!(b), i64::checked_add),
            Op::Sub { dst, a, b } => checked!(dst, int!(a), "-", int!(b), i64::checked_sub),
            Op::Mul { dst, a, b } => checked!(dst, int!(a), "*", int!(b), i64::checked_mul),
            Op::Div { dst, a, b } => checked!(dst, int!(a), "/", int!(b), i64::checked_div),
            Op::Rem { dst, a, b } => checked!(dst, int!(a), "%", int!(b), remainder),
            Op::AddImm { dst, a, b } => checked!(dst, int!(a), "+", b, i64::checked_add),
            Op::MulImm { dst, a, b } => checked!(dst, int!(a), "*", b, i64::checked_mul),
            Op::DivImm { dst, a, b } => checked!(dst, int!(a), "/", b, i64::checked_div),
            Op::RemImm { dst, a, b } => checked!(dst, int!(a), "%", b, remainder),
            Op::Neg { dst, a } => checked!(dst, 0, "-", int!(a), i64::checked_sub),
            Op::And { dst, a, b } => word!(dst) = word!(a) & word!(b),
            Op::Or { dst, a, b } => word!(dst) = word!(a) | word!(b),
            Op::Xor { dst, a, b } => word!(dst) = word!(a) ^ word!(b),
            Op::Shl { dst, a, b } => checked!(dst, int!(a), "<<", int!(b), shift_left),
            Op::Shr { dst, a, b } => checked!(dst, int!(a), ">>", int!(b), shift_right),
            Op::AndImm { dst, a, b } => word!(dst) = word!(a) & b as u64,
            Op::XorImm { dst, a, b } => word!(dst) = word!(a) ^ b as u64,

            Op::AddReal { dst, a, b } => word!(dst) = (real!(a) + real!(b)).to_bits(),
            Op::SubReal { dst, a, b } => word!(dst) = (real!(a) - real!(b)).to_bits(),
            Op::MulReal { dst, a, b } => word!(dst) = (real!(a) * real!(b)).to_bits(),
            Op::DivReal { dst, a, b } => word!(dst) = (real!(a) / real!(b)).to_bits(),
            Op::RemReal { dst, a, b } => word!(dst) = (real!(a) % real!(b)).to_bits(),
            Op::NegReal { dst, a } => word!(dst) = (-real!(a)).to_bits(),
            Op::AbsReal { dst, a } => word!(dst) = real!(a).abs().to_bits(),
            Op::Sqrt { dst, a } => word!(dst) = real!(a).sqrt().to_bits(),
            Op::IntToReal { dst, a } => word!(dst) = (int!(a) as f64).to_bits(),

            Op::Jump { target } => jump!(target),
            Op::JumpZero { a, target } => jump_if!(word!(a) == 0, target),
            Op::JumpNotZero { a, target } => jump_if!(word!(a) != 0, target),
            Op::JumpEq { a, b, target } => jump_if!(word!(a) == word!(b), target),
            Op::JumpNe { a, b, target } => jump_if!(word!(a) != word!(b), target),
            Op::JumpLt { a, b, target } => jump_if!(int!(a) < int!(b), target),
            Op::JumpLe { a, b, target } => jump_if!(int!(a) <= int!(b), target),
            Op::JumpEqImm { a, b, target } => jump_if!(int!(a) == b, target),
            Op::JumpNeImm { a, b, target } => jump_if!(int!(a) != b, target),
            Op::JumpLtImm { a, b, target } => jump_if!(int!(a) < b, target),
            Op::JumpLeImm { a, b, target } => jump_if!(int!(a) <= b, target),
            Op::JumpGtImm { a, b, target } => jump_if!(int!(a) > b, target),
            Op::JumpGeImm { a, b, target } => jump_if!(int!(a) >= b, target),
            Op::JumpEqReal { a, b, target } => jump_if!(real!(a) == real!(b), target),
            Op::JumpNeReal { a, b, target } => jump_if!(real!(a) != real!(b), target),
            Op::JumpLtReal { a, b, target } => jump_if!(real!(a) < real!(b), target),
            Op::JumpLeReal { a, b, target } => jump_if!(real!(a) <= real!(b), target),
            Op::JumpNotLtReal { a, b, target } => jump_if!(!real!(a).lt(&real!(b)), target),
            Op::JumpNotLeReal { a, b, target } => jump_if!(!real!(a).le(&real!(b)), target),
            Op::JumpEqText { a, b, target } => {
                jump_if!(attempt!(m.heap.texts_equal(word!(a), word!(b))), target);
            }
            Op::JumpNeText { a, b, target } => {
                jump_if!(!attempt!(m.heap.texts_equal(word!(a), word!(b))), target);
            }
            Op::JumpLtText { a, b, target } => {
                jump_if!(attempt!(m.heap.texts_order(word!(a), word!(b))).is_lt(), target);
            }
            Op::JumpLeText { a, b, target } => {
                jump_if!(attempt!(m.heap.texts_order(word!(a), word!(b))).is_le(), target);
            }
            Op::JumpVariant { a, variant, target } => {
                jump_if!(heap::variant_of(&m.heap.words, word!(a)) == variant, target);
            }
            Op::JumpNotVariant { a, variant, target } => {
                jump_if!(heap::variant_of(&m.heap.words, word!(a)) != variant, target);
            }
            Op::Switch { a, .. } => {
                let variant = heap::variant_of(&m.heap.words, word!(a));
                if let Op::Jump { target } = next.as_slice()[usize::from(variant)] {
                    jump!(target);
                }
            }

            Op::LoopBelow { counter, end, target } => {
                checked!(counter, int!(counter), "+", 1, i64::checked_add);
                jump_if!(int!(counter) < int!(end), target);
            }
            Op::LoopUntil { counter, last, step, target } => {
                if word!(counter) != word!(last) {
                    word!(counter) = word!(counter).wrapping_add(word!(step));
                    jump!(target);
                }
            }
            Op::Iterate { state, over } => {
                (word!(state), word!(state.wrapping_add(1))) =
                    slow::start_walk(&m.heap.words, word!(over));
            }
            Op::NextWord { dst, list, state, target, .. } => {
                let [_, len, start] = *words_at(&m.heap.words, word!(list));
                let index = position!(state, len);
                if index < len as usize {
                    word!(state) = index as u64 + 1;
                    word!(dst) = m.heap.words[start as usize + index];
                    jump!(target);
                }
            }
            Op::NextItem { dst, list, state, item, target } => {
                let [_, len, start] = *words_at(&m.heap.words, word!(list));
                let (index, width) = (position!(state, len), types.width(TypeId(item)));
                if index < len as usize {
                    word!(state) = index as u64 + 1;
                    copy_run(
                        &mut run!(dst),
                        &m.heap.words[start as usize + index * width..][..width],
                    );
                    jump!(target);
                }
            }
            Op::NextEntry { dst, map, state, target, .. } => {
                let (space, map) = (m.heap.space(&types.layouts), word!(map));
                let passed = position!(state, space.words[map as usize + map::VERSION]);
                let mut entries = space.entries(map);
                let all = entries.words.len();
                entries.words = &entries.words[passed..];
                if let Some(entry) = entries.next() {
                    word!(state) = (all - entries.words.len()) as u64;
                    copy_run(&mut run!(dst), &entry[1..]);
                    jump!(target);
                }
            }
            Op::NextChar { dst, text, state, target } => {
                let offset = word!(state) as usize;
                if offset < word!(state.wrapping_add(1)) as usize {
                    let (c, len) = text::char_at(&text::bytes(&m.heap.words, word!(text)), offset);
                    (word!(state), word!(dst)) = ((offset + len) as u64, c);
                    jump!(target);
                }
            }

            Op::Enter { dst, args, entry, .. } => {
                call!(dst, args);
                jump!(entry);
            }
            Op::CallClosure { dst, args, closure, .. } => {
                let closure = word!(closure);
                let function = heap::function_of(&m.heap.words, closure);
                call!(dst, args);
                word!(word::parameter_width(function)) = closure;
                jump!(word::entry(function));
            }
            Op::CallNative { dst, args, native, .. } => {
                match natives::of_ascii(native, word!(args)) {
                    Some(result) => word!(dst) = result,
                    None => stay!(Exit::Slow),
                }
            }
            Op::ReturnNothing {} => _ = leave!(),
            Op::ReturnWord { src } => {
                let result = word!(src);
                let dst = leave!();
                word!(dst) = result;
            }
            Op::ReturnPair { src } => {
                let result = (word!(src), word!(src.wrapping_add(1)));
                let dst = leave!();
                (word!(dst), word!(dst.wrapping_add(1))) = result;
            }
            Op::Return { src, count: 3 } => {
                let result = *words_at::<3>(frame, src.into());
                let dst = leave!();
                copy_run(&mut run!(dst), &result);
            }
            Op::Return { src, count } => {
                let (from, caller) = (m.base + usize::from(src), callers[m.depth - 1]);
                let to = caller.base as usize + usize::from(caller.dst);
                slots.copy_within(from..from + usize::from(count), to);
                leave!();
            }
            Op::Unwrap { a } => {
                if word!(a) == 0 {
                    stay!(Exit::Fault(Fault::null()))
                }
            }

            Op::GetGlobalWord { dst, offset, .. } => {
                match m.globals.words.get(offset as usize..offset as usize + 2) {
                    Some(&[READY, value]) => word!(dst) = value,
                    _ => stay!(Exit::Slow),
                }
            }
            Op::SetGlobalWord { src, offset, .. } => {
                match m.globals.words.get_mut(offset as usize..offset as usize + 2) {
                    Some([READY, value]) => *value = word!(src),
                    _ => stay!(Exit::Slow),
                }
            }

            Op::Allocate { dst, fields, variant, width, layout } => {
                make!(dst, m.heap.new_object(layout, variant, &run!(fields)[..width.into()]));
            }
            Op::NewClosure { dst, captures, function, ty } => {
                let (id, ty) = (FunctionId(function), TypeId(ty));
                let function = image.function_word(id, image.function(id).entry);
                let captures = &run!(captures)[..types.width(ty)];
                make!(dst, m.heap.new_closure(function, types.value_id(ty), captures));
            }
            Op::GetField { dst, object, offset, .. } => word!(dst) = field!(object, offset),
            Op::SetField { object, offset, src } => field!(object, offset) = word!(src),

            Op::NewList { dst, items, count, item } => {
                let (item, count) = (TypeId(item), usize::from(count));
                let items = &run!(items)[..count * types.width(item)];
                make!(dst, m.heap.new_list(types.value_id(item), count, items));
            }
            Op::Length { dst, of } => word!(dst) = list::len(&m.heap.words, word!(of)) as u64,
            Op::GetWord { dst, list, index, .. } => {
                let at = attempt!(list::item(&m.heap.words, word!(list), word!(index), 1));
                word!(dst) = m.heap.words[at];
            }
            Op::SetWord { list, index, src, .. } => {
                let at = attempt!(list::item(&m.heap.words, word!(list), word!(index), 1));
                m.heap.words[at] = word!(src);
            }
            Op::PushWord { list, src, .. } => {
                attempt!(m.heap.push(word!(list), &[word!(src)]));
                allocated!();
            }
            Op::GetPair { dst, list, index, .. } => {
                let at = attempt!(list::item(&m.heap.words, word!(list), word!(index), 2));
                [word!(dst), word!(dst.wrapping_add(1))] = *words_at(&m.heap.words, at as u64);
            }
            Op::SetPair { list, index, src, .. } => {
                let at = attempt!(list::item(&m.heap.words, word!(list), word!(index), 2));
                m.heap.words[at..at + 2].copy_from_slice(&[word!(src), word!(src.wrapping_add(1))]);
            }
            Op::Pop { dst, list, front, flag, width, .. } => {
                let (flag, width) = (usize::from(flag), usize::from(width));
                let item = m
                    .heap
                    .pop(word!(list), front != 0, width)
                    .map(|at| &m.heap.words[at..at + width]);
                slow::write_optional(&mut run!(dst), flag, width, item);
            }
            Op::GetItem { dst, list, index, item } => {
                let width = types.width(TypeId(item));
                let at = attempt!(list::item(&m.heap.words, word!(list), word!(index), width));
                copy_run(&mut run!(dst), &m.heap.words[at..at + width]);
            }
            Op::SetItem { list, index, src, item } => {
                let width = types.width(TypeId(item));
                let at = attempt!(list::item(&m.heap.words, word!(list), word!(index), width));
                copy_run(&mut m.heap.words[at..], &run!(src)[..width]);
            }
            Op::Push { list, src, item } => {
                attempt!(m.heap.push(word!(list), &run!(src)[..types.width(TypeId(item))]));
                allocated!();
            }

            Op::GetEntry { dst, map, key, .. } => {
                let space = m.heap.space(&types.layouts);
                match attempt!(space.value(word!(map), &run!(key))) {
                    Some(value) => copy_run(&mut run!(dst), value),
                    None => stay!(Exit::Slow),
                }
            }
            Op::FindEntry { dst, map, key, .. } => {
                let space = m.heap.space(&types.layouts);
                let layout = space.layout_of(word!(map));
                let value = attempt!(space.value(word!(map), &run!(key)));
                let width = layout.width() - 1 - layout.key_width;
                slow::write_optional(&mut run!(dst), layout.needs_flag.into(), width, value);
            }
            Op::HasKey { dst, map, key, .. } => {
                let space = m.heap.space(&types.layouts);
                word!(dst) = attempt!(space.value(word!(map), &run!(key))).is_some().into();
            }
            Op::SetEntry { map, key, value, .. } => {
                attempt!(m.heap.insert(&types.layouts, word!(map), &run!(key), &run!(value)));
                allocated!();
            }
            Op::AddKey { dst, set, key, .. } => {
                make!(
                    dst,
                    m.heap.insert(&types.layouts, word!(set), &run!(key), &[]).map(u64::from)
                );
            }

            Op::TextLength { dst, text } => {
                word!(dst) = text::lengths(&m.heap.words, word!(text)).1 as u64;
            }
            Op::GetChar { dst, text, index } => {
                word!(dst) = attempt!(m.heap.character(word!(text), word!(index)));
            }
            Op::Concat { dst, a, b } => make!(dst, m.heap.concat(&[word!(a), word!(b)])),
            Op::ConcatAll { dst, texts, count } => {
                make!(dst, m.heap.concat(&run!(texts)[..count.into()]));
            }

            Op::MoveTwo { dst, src, dst2, src2 } => {
                (word!(dst), word!(dst2)) = (word!(src), word!(src2))
            }
            Op::Min { dst, a, b } => word!(dst) = int!(a).min(int!(b)) as u64,
            Op::Max { dst, a, b } => word!(dst) = int!(a).max(int!(b)) as u64,
            Op::Abs { dst, a } => checked!(dst, 0, "-", int!(a), |_, a: i64| a.checked_abs()),
            Op::ShlImm { dst, a, count } => word!(dst) = word!(a).wrapping_shl(count.into()),
            Op::ShrImm { dst, a, count } => word!(dst) = int!(a).wrapping_shr(count.into()) as u64,
            Op::DivPower { dst, a, count } => word!(dst) = divide_by_power(int!(a), count) as u64,
            Op::RemPower { dst, a, count } => {
                let multiple = divide_by_power(int!(a), count).wrapping_shl(count.into());
                word!(dst) = (int!(a) - multiple) as u64;
            }
            Op::AddRealImm { dst, a, b } => word!(dst) = (real!(a) + f64::from_bits(b)).to_bits(),
            Op::MulRealImm { dst, a, b } => word!(dst) = (real!(a) * f64::from_bits(b)).to_bits(),
            Op::AddProduct { dst, a, b, c } => {
                word!(dst) = (real!(a) + real!(b) * real!(c)).to_bits()
            }
            Op::SubProduct { dst, a, b, c } => {
                word!(dst) = (real!(a) - real!(b) * real!(c)).to_bits()
            }
            Op::AddRealField { dst, a, object, offset } => {
                word!(dst) = (real!(a) + real_field!(object, offset)).to_bits()
            }
            Op::SubRealField { dst, a, object, offset } => {
                word!(dst) = (real!(a) - real_field!(object, offset)).to_bits()
            }
            Op::MulRealField { dst, a, object, offset } => {
                word!(dst) = (real!(a) * real_field!(object, offset)).to_bits()
            }
            Op::AddToField { object, offset, src } => {
                let field = &mut field!(object, offset);
                *field = checked!(= *field as i64, "+", int!(src), i64::checked_add);
            }
            Op::AddImmToField { object, offset, b } => {
                let field = &mut field!(object, offset);
                *field = checked!(= *field as i64, "+", b, i64::checked_add);
            }
            Op::AddRealToField { object, offset, src } => {
                field!(object, offset) = (real_field!(object, offset) + real!(src)).to_bits();
            }
            Op::SubRealFromField { object, offset, src } => {
                field!(object, offset) = (real_field!(object, offset) - real!(src)).to_bits();
            }
            Op::GetTwoFields { dst, dst2, object, offset, offset2, .. } => {
                (word!(dst), word!(dst2)) = (field!(object, offset), field!(object, offset2));
            }
            Op::FieldLength { dst, object, offset } => {
                word!(dst) = list::len(&m.heap.words, field!(object, offset)) as u64;
            }
            Op::GetFieldWord { dst, object, offset, index, .. } => {
                let at =
                    attempt!(list::item(&m.heap.words, field!(object, offset), word!(index), 1));
                word!(dst) = m.heap.words[at];
            }
            Op::GetWordNear { dst, list, index, by, .. } => {
                let index = checked!(= int!(index), "+", by.into(), i64::checked_add);
                word!(dst) =
                    m.heap.words[attempt!(list::item(&m.heap.words, word!(list), index, 1))];
            }
            Op::SetWordImm { list, index, value } => {
                let at = attempt!(list::item(&m.heap.words, word!(list), word!(index), 1));
                m.heap.words[at] = value as u64;
            }
            Op::PushImm { list, value } => {
                attempt!(m.heap.push(word!(list), &[value as u64]));
                allocated!();
            }
            Op::LoopBy { counter, step, last, target } => {
                checked!(counter, int!(counter), "+", int!(step), i64::checked_add);
                jump_if!(int!(counter) <= int!(last), target);
            }
            Op::JumpEqBare { a, word, target } => jump_if!(word!(a) == word, target),
            Op::JumpNeBare { a, word, target } => jump_if!(word!(a) != word, target),
            Op::JumpWithin { index, of, target } => {
                jump_if!(int!(index) < list::len(&m.heap.words, word!(of)) as i64, target);
            }
            Op::JumpBeyond { index, of, target } => {
                jump_if!(int!(index) >= list::len(&m.heap.words, word!(of)) as i64, target);
            }

            Op::Count { counter } => match m.counts.words.get_mut(counter as usize) {
                Some(count @ 1..) => *count += 1,
                _ => stay!(Exit::Slow),
            },

            Op::LoadFunction { .. }
            | Op::RangeSteps { .. }
            | Op::Call { .. }
            | Op::Unreachable {}
            | Op::GetGlobal { .. }
            | Op::SetGlobal { .. }
            | Op::Replace { .. }
            | Op::New { .. }
            | Op::JoinLists { .. }
            | Op::NewMap { .. }
            | Op::Show { .. }
            | Op::Equal { .. }
            | Op::Compare { .. }
            | Op::Statement {}
            | Op::Redirect { .. }
            | Op::Leave {} => stay!(Exit::Slow),
        }
    }
}

/// Out of line, or the values for each way out would be set up at every dispatch.
#[cold]
#[inline(never)]
fn save(fields: (&mut u32, &mut u64), (pc, fuel): (usize, u64), exit: Exit) -> Exit {
    (*fields.0, *fields.1) = (pc as u32, fuel);
    exit
}

/// Unlike the quotient, the remainder of the least integer by -1 fits.
#[inline(always)]
fn remainder(a: i64, b: i64) -> Option<i64> {
    (b != 0).then(|| a.wrapping_rem(b))
}

/// Rounds towards zero, as `/` does.
#[inline(always)]
fn divide_by_power(a: i64, count: u16) -> i64 {
    let bias = (a >> 63) & !(-1_i64).wrapping_shl(count.into());
    (a + bias).wrapping_shr(count.into())
}

#[inline(always)]
fn shift_left(a: i64, count: i64) -> Option<i64> {
    (0..64).contains(&count).then(|| a << count)
}

#[inline(always)]
fn shift_right(a: i64, count: i64) -> Option<i64> {
    (0..64).contains(&count).then(|| a >> count)
}
