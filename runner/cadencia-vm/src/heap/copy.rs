//! Copies all that some references reach, breadth first and without recursion.
//!
//! The usual collector, `copiar`, and moving a value between heaps are this one algorithm. They differ in
//! their [`Source`]: how it remembers what has been copied, and what it leaves alone.

use rustc_hash::FxHashMap;

use super::word::{self, NULL, Object};
use super::{Heap, Space, allow, list, map, text, words_at};
use crate::Interrupt;
use crate::code::layout::{Layout, Types};
use crate::fault::Fault;

pub trait Source {
    fn words(&self) -> &[u64];
    /// What a reference to this object becomes, if that is settled.
    fn settled(&self, object: u64) -> Option<u64>;
    /// `work` is how many words the copy has by now.
    fn settle(&mut self, object: u64, copy: u64, work: usize) -> Result<(), Fault>;
    /// The header that the copy of an object with a layout gets.
    fn translate(&self, header: u64) -> u64 {
        header
    }
}

/// A heap that is being collected. A moved object's header is overwritten by its new address.
pub struct Doomed<'a>(pub &'a mut [u64]);

/// No header has this bit.
const MOVED: u64 = 1 << 24;

impl Source for Doomed<'_> {
    #[inline]
    fn words(&self) -> &[u64] {
        self.0
    }

    #[inline]
    fn settled(&self, object: u64) -> Option<u64> {
        let header = self.0[object as usize];
        (header & MOVED != 0).then_some(header >> 25)
    }

    #[inline]
    fn settle(&mut self, object: u64, copy: u64, _: usize) -> Result<(), Fault> {
        self.0[object as usize] = copy << 25 | MOVED;
        Ok(())
    }
}

/// A heap that the copy will be added to, so texts and closures need none. Its objects are marked
/// as in a collection, and get their headers back when this is dropped.
struct Lent<'a> {
    heap: Doomed<'a>,
    headers: Vec<(u64, u64)>,
    interrupt: Option<&'a Interrupt>,
}

impl Source for Lent<'_> {
    fn words(&self) -> &[u64] {
        self.heap.0
    }

    fn settled(&self, object: u64) -> Option<u64> {
        self.heap.settled(object).or_else(|| {
            let kind = word::object(self.heap.0[object as usize]);
            (kind.is_text() || kind == Object::Closure).then_some(object)
        })
    }

    fn settle(&mut self, object: u64, copy: u64, work: usize) -> Result<(), Fault> {
        allow(work, self.interrupt)?;
        self.headers.try_reserve(1)?;
        self.headers.push((object, self.heap.0[object as usize]));
        self.heap.settle(object, copy, work)
    }
}

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        for &(object, header) in &self.headers {
            self.heap.0[object as usize] = header;
        }
    }
}

/// Another heap, which is only read.
struct Kept<'a> {
    space: Space<'a>,
    copies: FxHashMap<u64, u64>,
    /// The types of the image that the copy is for, if that is another.
    foreign: Option<&'a Types>,
}

impl Source for Kept<'_> {
    fn words(&self) -> &[u64] {
        self.space.words
    }

    fn settled(&self, object: u64) -> Option<u64> {
        self.copies.get(&object).copied()
    }

    fn settle(&mut self, object: u64, copy: u64, work: usize) -> Result<(), Fault> {
        allow(work, self.space.interrupt)?;
        self.copies.try_reserve(1)?;
        self.copies.insert(object, copy);
        Ok(())
    }

    fn translate(&self, header: u64) -> u64 {
        let Some(types) = self.foreign else { return header };
        let layout = types.find(&self.space.layouts[word::layout_or_size(header)]);
        word::header(word::object(header), layout.expect("both have the type"), header as u16)
    }
}

pub struct Copier<'a, S> {
    source: S,
    /// Those of the heap that is copied to.
    layouts: &'a [Layout],
    to: Vec<u64>,
    /// The address that `to[0]` has.
    bias: usize,
    /// Where the objects start whose references are still the old ones.
    scanned: usize,
    /// How many more words may go to slices that become texts of their own.
    spare: usize,
    /// Why the copy had to be given up.
    fault: Option<Fault>,
}

impl<'a, S: Source> Copier<'a, S> {
    /// The copy takes at most `spare` more words than the original.
    pub fn new(source: S, layouts: &'a [Layout], to: Vec<u64>, bias: usize, spare: usize) -> Self {
        Self { source, layouts, scanned: to.len(), to, bias, spare, fault: None }
    }

    /// What this reference becomes.
    #[inline(always)]
    pub fn forward(&mut self, reference: u64) -> u64 {
        if !word::is_object(reference) {
            return reference;
        }
        self.source.settled(reference).unwrap_or_else(|| self.copy(reference))
    }

    pub fn forward_run(&mut self, layout: &Layout, run: &mut [u64]) {
        for offset in &layout.references {
            run[*offset as usize] = self.forward(run[*offset as usize]);
        }
    }

    #[inline]
    fn copy(&mut self, object: u64) -> u64 {
        let (at, copy) = (object as usize, self.to.len());
        let mut header = self.source.words()[at];
        let kind = word::object(header);
        if !matches!(kind, Object::Text | Object::Slice | Object::Buffer) {
            header = self.source.translate(header);
        }
        let copied = match kind {
            Object::List => self.copy_list(object, self.layout(header).width()),
            Object::Map => self.copy_map(object, self.layout(header).width()),
            Object::Slice if let Some(size) = self.size_alone(object) => {
                header = word::header(Object::Text, size as u32, 0);
                self.detach(object, size)
            }
            _ => self.append(at, self.plain_size(header), 0),
        };
        let address = (self.bias + copy) as u64;
        let settled = match copied {
            true => self.source.settle(object, address, self.to.len()),
            false => Err(Fault::memory()),
        };
        if let Err(fault) = settled {
            self.fault = Some(fault);
            return NULL;
        }
        self.to[copy] = header;
        address
    }

    #[inline]
    fn layout(&self, header: u64) -> &'a Layout {
        &self.layouts[word::layout_or_size(header)]
    }

    /// Of any object but a list or map.
    #[inline]
    fn plain_size(&self, header: u64) -> usize {
        match word::object(header) {
            Object::Fields => 1 + self.layout(header).width(),
            Object::Closure => 2 + self.layout(header).width(),
            Object::Slice => text::SLICE_SIZE,
            _ => word::layout_or_size(header),
        }
    }

    /// Appends words of the source and then zeros, unless the system has no memory for them.
    #[inline(always)]
    fn append(&mut self, from: usize, count: usize, zeros: usize) -> bool {
        if self.to.try_reserve(count + zeros).is_err() {
            return false;
        }
        match self.source.words()[from..from + count] {
            [a, b] => self.to.extend_from_slice(&[a, b]),
            [a, b, c] => self.to.extend_from_slice(&[a, b, c]),
            [a, b, c, d] => self.to.extend_from_slice(&[a, b, c, d]),
            ref words => self.to.extend_from_slice(words),
        }
        if zeros > 0 {
            self.to.resize(self.to.len() + zeros, 0);
        }
        true
    }

    /// The size of a slice as a text of its own, if that may let go of a much larger owner.
    fn size_alone(&self, slice: u64) -> Option<usize> {
        let [_, lengths, owner] = *words_at(self.source.words(), slice);
        let size = text::PREFIX + (lengths as u32 as usize).div_ceil(8);
        let is_worth_it = self.source.settled(owner).is_none()
            && size
                <= self.spare.min(word::layout_or_size(self.source.words()[owner as usize]) / 4);
        is_worth_it.then_some(size)
    }

    fn detach(&mut self, slice: u64, size: usize) -> bool {
        let start = self.to.len() + text::PREFIX;
        if !self.append(slice as usize, text::PREFIX, size - text::PREFIX) {
            return false;
        }
        let bytes = text::bytes(self.source.words(), slice);
        bytemuck::cast_slice_mut(&mut self.to[start..])[..bytes.len()].copy_from_slice(&bytes);
        self.spare -= size;
        true
    }

    /// The items go right after the list.
    fn copy_list(&mut self, list: u64, width: usize) -> bool {
        let items = list::span(self.source.words(), list, width);
        let room = list::kept_room(self.source.words(), list, width);
        let copy = self.to.len();
        if !(self.append(list as usize, list::SIZE, 0)
            && self.append(items.start, items.len(), room - items.len()))
        {
            return false;
        }
        let start = self.bias + copy + list::SIZE;
        self.to[copy + list::START] = start as u64;
        self.to[copy + list::END] = (start + room) as u64;
        true
    }

    fn copy_map(&mut self, map: u64, stride: usize) -> bool {
        let [_, _, entries, capacity] =
            words_at(self.source.words(), map).map(|word| word as usize);
        let copy = self.to.len();
        if !(self.append(map as usize, map::SIZE, 0)
            && self.append(entries, map::storage(capacity, stride), 0))
        {
            return false;
        }
        self.to[copy + map::ENTRIES] = (self.bias + copy + map::SIZE) as u64;
        true
    }

    /// Copies all that the forwarded references reach.
    pub fn finish(mut self) -> Result<Vec<u64>, Fault> {
        while self.fault.is_none()
            && let Some(&header) = self.to.get(self.scanned)
        {
            let at = self.scanned;
            let field = |offset: usize| self.to[at + offset] as usize;
            self.scanned += match word::object(header) {
                Object::Fields => 1 + self.scan(header, at + 1),
                Object::Closure => 2 + self.scan(header, at + 2),
                Object::List => {
                    let room = field(list::END) - field(list::START);
                    self.scan_many(header, at + list::SIZE, field(list::LEN));
                    list::SIZE + room
                }
                Object::Map => {
                    let stride = self.layout(header).width();
                    let storage = map::storage(field(map::CAPACITY), stride);
                    self.scan_many(header, at + map::SIZE, field(map::USED) / stride);
                    map::SIZE + storage
                }
                Object::Slice => {
                    self.to[at + text::OWNER] = self.forward(self.to[at + text::OWNER]);
                    text::SLICE_SIZE
                }
                Object::Text | Object::Buffer => word::layout_or_size(header),
            };
        }
        self.fault.map_or(Ok(self.to), Err)
    }

    /// Forwards the references in one run, and gives its width.
    #[inline(always)]
    fn scan(&mut self, header: u64, start: usize) -> usize {
        let layout = self.layout(header);
        for offset in &layout.references {
            let at = start + *offset as usize;
            self.to[at] = self.forward(self.to[at]);
        }
        layout.width()
    }

    fn scan_many(&mut self, header: u64, mut start: usize, count: usize) {
        if !self.layout(header).references.is_empty() {
            for _ in 0..count {
                if self.fault.is_some() {
                    return;
                }
                start += self.scan(header, start);
            }
        }
    }
}

impl Heap {
    /// Makes `run`, whose references point into `from`, point to deep copies in this heap.
    pub fn import(
        &mut self,
        types: &Types,
        from: Space<'_>,
        layout: &Layout,
        run: &mut [u64],
    ) -> Result<(), Fault> {
        let foreign = (!std::ptr::eq(from.layouts, &*types.layouts)).then_some(types);
        let source = Kept { space: from, copies: FxHashMap::default(), foreign };
        let copied = copy_out(source, &types.layouts, (Vec::new(), self.words.len()), layout, run)?;
        self.adopt(&copied)
    }

    /// `copiar`.
    pub fn deep_copy(
        &mut self,
        layouts: &[Layout],
        layout: &Layout,
        run: &mut [u64],
    ) -> Result<(), Fault> {
        let (end, interrupt) = (self.words.len(), self.interrupt.as_ref());
        let source = Lent { heap: Doomed(&mut self.words), headers: Vec::new(), interrupt };
        let copied = copy_out(source, layouts, (Vec::new(), end), layout, run)?;
        self.adopt(&copied)
    }

    fn adopt(&mut self, words: &[u64]) -> Result<(), Fault> {
        self.reserve(words.len())?;
        self.words.extend_from_slice(words);
        Ok(())
    }
}

/// Makes `run` point to deep copies in a heap of their own, and gives its words.
pub fn export(from: Space<'_>, layout: &Layout, run: &mut [u64]) -> Result<Vec<u64>, Fault> {
    let source = Kept { space: from, copies: FxHashMap::default(), foreign: None };
    copy_out(source, from.layouts, (vec![NULL], 0), layout, run)
}

fn copy_out(
    source: impl Source,
    layouts: &[Layout],
    (to, bias): (Vec<u64>, usize),
    layout: &Layout,
    run: &mut [u64],
) -> Result<Vec<u64>, Fault> {
    let spare = source.words().len() / 4;
    let mut copier = Copier::new(source, layouts, to, bias, spare);
    copier.forward_run(layout, run);
    copier.finish()
}
