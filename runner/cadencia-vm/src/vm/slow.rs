//! The instructions that the interpreter's loop leaves to the driver, and some helpers of its own.

use prova_messages::runtime;

use super::driver::{Driver, Flow};
use super::entries::Purpose;
use super::machine::{Resume, positions};
use crate::fault::Fault;
use crate::heap::compare::{Mode, compare};
use crate::heap::word::{self, Object};
use crate::heap::{copy_run, function_of, list, map, text};
use crate::natives::{self, Call};
use crate::range::Steps;
use crate::{FunctionId, GlobalId, Native, Op, Slot, Stop, Type, TypeId, View};

impl Driver<'_> {
    /// Runs the instruction at `pc`.
    #[inline]
    pub fn step(&mut self) -> Result<Flow, Fault> {
        let image = self.image;
        let types = &image.types;
        match image.code[self.machine.pc as usize] {
            Op::Leave {} => return self.leave(),
            Op::CallNative { args, native: Native::Run, .. } => return self.start_run(args),
            Op::CallNative { dst, args, native, signature } => {
                self.native(dst, args, TypeId(signature), |call| natives::run(native, call))?;
            }
            Op::Show { dst, src, ty } => self.native(dst, src, TypeId(ty), natives::show)?,
            Op::Statement {} => self.statement()?,
            Op::GetGlobal { dst, global } | Op::GetGlobalWord { dst, global, .. } => {
                let Some(value) = self.machine.global(image, GlobalId(global)) else {
                    return self.initialise(GlobalId(global)).map(|()| Flow::Jumped);
                };
                copy_run(&mut self.slots[self.machine.base + usize::from(dst)..], value);
            }
            Op::SetGlobal { src, global } | Op::SetGlobalWord { src, global, .. } => {
                if self.machine.global(image, GlobalId(global)).is_none() {
                    return self.initialise(GlobalId(global)).map(|()| Flow::Jumped);
                }
                self.store_global(GlobalId(global), src);
            }
            Op::Replace { dst, with, function } => {
                self.machine.replaced.insert(function, self.read(with)[0]);
                let id = FunctionId(function);
                self.write(dst, &[image.function_word(id, image.function(id).code.start)]);
            }
            Op::Redirect { function } => return Ok(self.redirect(function)),
            Op::LoadText { dst, text } => {
                let loaded = self.machine.heap.new_text(&*image.texts[text as usize])?;
                self.machine.texts.touch(text, loaded, 0);
                self.write(dst, &[loaded]);
            }
            Op::Count { counter } => self.machine.counts.touch(counter, 1, 0),
            Op::RangeSteps { dst, range } => {
                let steps = Steps::of(self.read(range));
                let bounds = steps.map_or([0; 4], |steps| [1, steps.first, steps.last, steps.step]);
                self.write(dst, &bounds.map(|n| n as u64));
            }
            Op::NewMap { dst, ty } => {
                let map = self.machine.heap.new_map(types.content_id(TypeId(ty), 0))?;
                self.write(dst, &[map]);
            }
            Op::JoinLists { dst, a, b } => {
                let joined = self.join_lists(self.read(a)[0], self.read(b)[0])?;
                self.write(dst, &[joined]);
            }
            Op::Equal { dst, a, b, ty } => {
                // Without a `NaN` in reach, an object equals itself, and need not be opened.
                let mode = if types.reaches_real(TypeId(ty)) { Mode::Strict } else { Mode::Same };
                let equal = self.compare(mode, a, b, TypeId(ty))? == 0;
                self.write(dst, &[equal.into()]);
            }
            Op::Compare { dst, a, b, ty } => {
                let ordering = self.compare(Mode::Order, a, b, TypeId(ty))?;
                self.write(dst, &[ordering as u64]);
            }
            Op::GetEntry { key, ty, .. } => return Err(self.missing_key(key, TypeId(ty))),
            op => unreachable!("{op:?} ran in `{}`", image.name_at(self.machine.pc)),
        }
        Ok(Flow::Next)
    }

    /// The running frame's slots, from this one on.
    pub fn read(&self, slot: Slot) -> &[u64] {
        &self.slots[self.machine.base + usize::from(slot)..]
    }

    pub fn write(&mut self, slot: Slot, words: &[u64]) {
        copy_run(&mut self.slots[self.machine.base + usize::from(slot)..], words);
    }

    #[inline]
    fn native(
        &mut self,
        dst: Slot,
        args: Slot,
        ty: TypeId,
        run: impl FnOnce(&mut Call<'_>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (image, machine) = (self.image, &mut *self.machine);
        let (callers, pc, base) = (&machine.callers[..machine.depth], machine.pc, machine.base);
        machine.scratch.results.clear();
        run(&mut Call {
            image,
            heap: &mut machine.heap,
            args: &self.slots[base + usize::from(args)..],
            ty,
            scratch: &mut machine.scratch,
            world: &mut machine.world,
            host: self.host,
            interrupt: self.interrupt,
            find_caller: &|| {
                let frames = super::inspect::frames(image, positions(callers, pc, base));
                frames.map(|frame| frame.site).next()
            },
        })?;
        copy_run(&mut self.slots[base + usize::from(dst)..], &machine.scratch.results);
        Ok(())
    }

    fn statement(&mut self) -> Result<(), Fault> {
        let (Some(pause), machine) = (self.pause, &mut *self.machine) else { return Ok(()) };
        machine.statements += 1;
        if pause.at_statement == Some(machine.statements)
            || pause.within_depth.is_some_and(|depth| machine.depth <= depth)
            || pause.breakpoints.contains(&machine.pc)
        {
            machine.resume = Resume::Next;
            return Err(Stop::Paused.into());
        }
        Ok(())
    }

    /// Goes on in the function's replacement, or else in its own code.
    fn redirect(&mut self, function: u32) -> Flow {
        self.machine.pc = match self.machine.replaced.get(&function) {
            Some(&closure) => {
                let code = function_of(&self.machine.heap.words, closure);
                self.write(word::parameter_width(code), &[closure]);
                word::entry(code)
            }
            None => self.image.function(FunctionId(function)).code.start,
        };
        // Two functions can replace each other, and that loop must use up steps like any other.
        self.machine.fuel -= 1;
        Flow::Jumped
    }

    /// `rodar(programa, entrada, argumentos)`.
    fn start_run(&mut self, args: Slot) -> Result<Flow, Fault> {
        let [closure, input, arguments] = [0, 1, 2].map(|offset| self.read(args)[offset]);
        let space = self.machine.heap.space(&self.image.types.layouts);
        let outer = self.machine.world.captures.last();
        let room = outer.map_or(self.machine.heap.room(), natives::Capture::room);
        let capture = natives::Capture::new(space, input, arguments, room)?;
        let entry = word::entry(function_of(space.words, closure));
        self.enter(Purpose::Run, entry, &[closure])?;
        self.machine.world.captures.push(capture);
        Ok(Flow::Jumped)
    }

    fn join_lists(&mut self, a: u64, b: u64) -> Result<u64, Fault> {
        let heap = &mut self.machine.heap;
        let width = heap.space(&self.image.types.layouts).layout_of(a).width();
        let len = list::joined_len(&heap.words, a, b)?;
        let parts = [a, b].map(|list| list::span(&heap.words, list, width));
        heap.list_like(a, len, &parts)
    }

    fn compare(&self, mode: Mode, a: Slot, b: Slot, ty: TypeId) -> Result<i64, Fault> {
        let types = &self.image.types;
        let space = self.machine.heap.space(&types.layouts);
        let ordering =
            compare(mode, &types.value(ty).cells, (space, self.read(a)), (space, self.read(b)));
        ordering.map(|ordering| ordering as i64)
    }

    fn missing_key(&self, key: Slot, map: TypeId) -> Fault {
        let Type::Map(ty, _) = self.image.ty(map) else { unreachable!("only a map is indexed") };
        let key = View::new(self.image, &self.machine.heap.words, *ty, self.read(key));
        Fault::error("chave", runtime::missing_key(key.repr(200)))
    }
}

/// The state of a new walk: a position, and what must stay the same. For a text, its end.
#[inline]
pub fn start_walk(words: &[u64], over: u64) -> (u64, u64) {
    let stamp = match words.get(over as usize).map(|header| word::object(*header)) {
        Some(Object::List) => words[over as usize + list::LEN],
        Some(Object::Map) => words[over as usize + map::VERSION],
        _ => text::lengths(words, over).0 as u64,
    };
    (0, stamp)
}

/// Writes an optional. `flag` is 1 if it has one, and `width` is that of its value.
#[inline(always)]
pub fn write_optional(to: &mut [u64], flag: usize, width: usize, value: Option<&[u64]>) {
    match (value, flag + width) {
        (Some(value), _) => {
            to[0] = 1;
            copy_run(&mut to[flag..], value);
        }
        (None, 1) => to[0] = 0,
        (None, 2) => to[..2].fill(0),
        (None, width) => {
            std::hint::cold_path();
            to[..width].fill(0);
        }
    }
}
